#include "resolve/resolver.hpp"

#include <gtest/gtest.h>

#include "resolve/spellings.hpp"
#include "support/faulty_store.hpp"
#include "support/links.hpp"

namespace linnet::test {
namespace {

/// The resolver polls only once here, so a test decides when it hears of a change.
class ResolverTest : public testing::Test {
 protected:
  void start(std::size_t filter_bytes = 1 << 20) {
    const CacheOptions options{.filter_bytes = filter_bytes, .poll_interval = std::chrono::hours(1)};
    resolver = std::make_unique<Resolver>(ResolverStore{store, store, store}, must(real->feed_end()), options,
                                          scratch.clock, scratch.log, scratch.metrics);
    ASSERT_TRUE(eventually([&] { return filter_bytes == 0 || scratch.metric("linnet_filter_ready") == 1; }));
  }

  void add_link(const std::string& alias, const std::string& target = "old") {
    add(*real, draft(*real, target, alias));
  }

  Future<Resolver::Answer> ask(const std::string& path) {
    return resolver->resolve(keys_for_path(default_domain, path, LetterCase::matters));
  }

  static std::string outcome(Future<Resolver::Answer> future) {
    const Resolver::Answer answer = future.wait();
    return answer ? answer->value_or(Destination{.target = "unknown"}).target : "outage";
  }
  std::string visit(const std::string& path) { return outcome(ask(path)); }

  Scratch scratch;
  std::unique_ptr<LinkStore> real = open_sqlite(scratch, {}, 5);
  FaultyStore store{*real};
  std::unique_ptr<Resolver> resolver;
};

TEST_F(ResolverTest, AThousandConcurrentMissesShareOneRead) {
  add_link("viral");
  start();
  store.hold_finds();
  std::vector<Future<Resolver::Answer>> answers;
  answers.reserve(1000);
  for (int i = 0; i < 1000; ++i) answers.push_back(ask("viral"));
  // The resolver works in order, so once this is done, all of them have missed.
  resolver->evict({key("other"), 1}).wait();
  store.release();
  for (auto& answer : answers) ASSERT_EQ(outcome(std::move(answer)), "old");
  EXPECT_EQ(store.finds, 1);
  EXPECT_EQ(scratch.metric("linnet_lookups_total{layer=\"memory\"}"), 0);
}

TEST_F(ResolverTest, TheFilterAnswersAScanWithNoRead) {
  add_link("known");
  start();
  for (int i = 0; i < 100; ++i) ASSERT_EQ(visit(fmt::format("guess{}", i)), "unknown");
  EXPECT_EQ(store.finds, 0);
}

TEST_F(ResolverTest, AnUnknownCodeIsRememberedForThirtySeconds) {
  start(0);
  visit("absent");
  scratch.clock.advance(Seconds(29));
  visit("absent");
  EXPECT_EQ(store.finds, 1);
  scratch.clock.advance(Seconds(1));
  visit("absent");
  EXPECT_EQ(store.finds, 2);
}

TEST_F(ResolverTest, NeitherTheFilterNorANegativeEntryHidesANewLink) {
  for (const std::size_t filter_bytes : {1 << 20, 0}) {
    start(filter_bytes);
    const std::string code = fmt::format("new{}", filter_bytes);
    EXPECT_EQ(visit(code), "unknown");
    add_link(code);
    EXPECT_EQ(visit(code), "old");
  }
}

TEST_F(ResolverTest, AReadFromBeforeACreateDoesNotHideIt) {
  start(0);
  store.hold_finds();
  auto early = ask("new");
  ASSERT_TRUE(eventually([&] { return store.held() == 1; }));
  add_link("new");
  auto late = ask("new");
  store.release();
  EXPECT_EQ(outcome(std::move(late)), "old");
  EXPECT_NE(outcome(std::move(early)), "outage");
}

TEST_F(ResolverTest, ASlowReadDoesNotBringAnOldVersionBack) {
  add_link("link");
  start();
  store.hold_finds();
  auto slow = ask("link");
  ASSERT_TRUE(eventually([&] { return store.held() == 1; }));
  resolver->evict({key("link"), retarget(*real, key("link"), "new").version}).wait();
  store.release();
  EXPECT_EQ(outcome(std::move(slow)), "new");
  EXPECT_EQ(visit("link"), "new");
}

TEST_F(ResolverTest, TheFeedEvictsAndAGapInItDropsEverything) {
  add_link("link");
  start();
  for (const int changes : {1, 20}) {
    visit("link");
    const std::string target = fmt::format("after {}", changes);
    retarget(*real, key("link"), target);
    for (int i = 1; i < changes; ++i) add_link(fmt::format("more{}", i));
    EXPECT_EQ(visit("absent"), "unknown");
    EXPECT_EQ(visit("link"), target);
  }
  EXPECT_EQ(scratch.metric("linnet_feed_gaps_total"), 1);
  EXPECT_EQ(visit("more1"), "old");
}

TEST_F(ResolverTest, AnOutageServesWhatIsCachedAndNeverSaysUnknown) {
  add_link("cached");
  add_link("cold");
  start();
  visit("cached");
  store.is_down = true;
  scratch.clock.advance(std::chrono::days(2));
  for (const char* path : {"cached", "cached", "cached)."}) EXPECT_EQ(visit(path), "old");
  EXPECT_EQ(visit("cold"), "outage");
  EXPECT_EQ(visit("absent"), "outage");
  store.is_down = false;
  EXPECT_EQ(visit("cold"), "old");
}

TEST_F(ResolverTest, AReadOrAFeedThatThrowsIsAnOutageThatEnds) {
  add_link("cold");
  start();
  store.is_buggy = true;
  EXPECT_EQ(visit("cold"), "outage");
  EXPECT_EQ(visit("absent"), "outage");
  EXPECT_GE(scratch.metric("linnet_background_failures_total"), 2);
  store.is_buggy = false;
  add_link("absent");
  for (const char* path : {"cold", "absent"}) EXPECT_EQ(visit(path), "old") << path;
}

TEST_F(ResolverTest, AnEntryIsRefreshedBehindAHitNearItsEnd) {
  add_link("link");
  start();
  visit("link");
  retarget(*real, key("link"), "new");
  Resolver::Reader reader(*resolver);
  const auto cached = [&] {
    std::string target = "missed";
    reader.with_cached(default_domain, "link", scratch.clock.now(),
                       [&](const DestinationView& found) { target = found.target; });
    return target;
  };
  scratch.clock.advance(std::chrono::minutes(44));
  EXPECT_EQ(cached(), "old");
  scratch.clock.advance(std::chrono::minutes(16));
  EXPECT_EQ(cached(), "old");
  EXPECT_TRUE(eventually([&] { return cached() == "new"; }));
  EXPECT_EQ(store.finds, 2);
}

TEST_F(ResolverTest, TheExactCodeWinsOverOneWithoutItsPunctuation) {
  add_link("abc", "bare");
  add_link("abc.", "dotted");
  start();
  for (const char* path : {"abc", "abc/", "abc),", "abc!!!!!!!!", "abc。", "abc> "})
    EXPECT_EQ(visit(path), "bare") << path;
  for (const char* path : {"abc.", "abc.)"}) EXPECT_EQ(visit(path), "dotted") << path;
  for (const char* path : {"abc-", "abc_", "abcd", "...", "abc\xff"})
    EXPECT_EQ(visit(path), "unknown") << path;
}

}  // namespace
}  // namespace linnet::test
