#include <gtest/gtest.h>

#include <random>

#include "backends/redis/entries.hpp"
#include "resolve/bloom_filter.hpp"
#include "resolve/link_tiers.hpp"
#include "resolve/recent_edits.hpp"
#include "support/faulty_store.hpp"
#include "support/links.hpp"

namespace linnet::test {
namespace {

FeedPosition at(std::uint64_t mark) { return FeedPosition(FeedMark{mark}); }

TEST(RecentEdits, RefusesWhatIsOlderThanAnEditOrThanItsMemory) {
  RecentEdits edits(at(10), 2);
  EXPECT_FALSE(edits.allows(key("a"), 9, at(9)));
  edits.add({key("a"), 2}, at(11));
  edits.add({key("a"), 3}, at(12));
  edits.add({key("b"), 2}, at(13));
  EXPECT_FALSE(edits.allows(key("c"), 1, at(10)));
  EXPECT_FALSE(edits.allows(key("a"), 2, at(11)));
  EXPECT_TRUE(edits.allows(key("a"), 3, at(11)));
  edits.restart(at(50));
  EXPECT_FALSE(edits.allows(key("a"), 3, at(13)));
  EXPECT_TRUE(edits.allows(key("a"), 1, at(50)));
}

/// Its first answer waits for `late`.
struct SlowReplica final : Replica {
  Future<Result<CopiedLinks>> find(std::vector<LinkKey> /*keys*/) override {
    return std::exchange(was_asked, true) ? ready<Result<CopiedLinks>>(copied) : late.future();
  }
  Future<Result<FeedPosition>> position() override { return ready<Result<FeedPosition>>(copied.position); }

  CopiedLinks copied;
  Promise<Result<CopiedLinks>> late;
  bool was_asked = false;
};

TEST(LinkTiers, AReplicaThatIsJustTooLateStillStandsInForAStoreThatIsDown) {
  Scratch scratch;
  const auto real = open_sqlite(scratch);
  const Link link = add(*real, draft(*real, "target"));
  SlowReplica replica;
  replica.copied = {must(real->feed_end()), {link}};
  FaultyStore store{*real};
  store.is_down = true;
  Gate gate;
  std::optional<LinkTiers> tiers;
  ThreadPool thread("test", 1);
  tiers.emplace(store, LinkCopies{.replicas = {&replica}}, replica.copied.position, thread, gate,
                scratch.metrics);

  // The answer is queued right behind the time-out, and so ahead of the search that gave up on it.
  auto search = run_on(thread, [&] {
    auto found = tiers->find({key(link)}, LinkTiers::Reader::visitor);
    thread.post([&] { replica.late.set(replica.copied); });
    std::this_thread::sleep_for(Milliseconds(110));
    return found;
  });
  EXPECT_EQ(must(must(search.wait().wait()).front()).id, link.id);
  gate.close();
}

TEST(BloomFilter, StaysUnderOnePercentThroughEveryLayer) {
  BloomFilter filter(std::size_t{1} << 30);
  std::mt19937_64 random(1);
  std::size_t size = 0;
  // Each is where a layer is full, which is its worst.
  for (const std::size_t full : {65'536, 327'680, 1'376'256}) {
    for (; size < full; ++size) ASSERT_TRUE(filter.add(random()));
    int wrong = 0;
    for (int i = 0; i < 100'000; ++i) wrong += filter.may_contain(random()) ? 1 : 0;
    EXPECT_LT(wrong, 1000) << full;
  }
}

TEST(Redis, FindsAKeysSlotAsAClusterDoes) {
  EXPECT_EQ(redis::slot_of("123456789"), 0x31c3);
  EXPECT_EQ(redis::slot_of("a{123456789}{b}"), 0x31c3);
  EXPECT_NE(redis::slot_of("a{}{123456789}"), 0x31c3);
}

TEST(Redis, ReadsUrlsWithoutRepeatingThem) {
  const redis::Url url = must(redis::Url::parse("rediss://me:p%40ss@[::1]:7000,cache/2"));
  EXPECT_EQ(std::tie(url.has_tls, url.user, url.password, url.database), std::tuple(true, "me", "p@ss", 2));
  EXPECT_EQ(url.seeds, (std::vector<redis::Address>{{"::1", 7000}, {"cache", 6379}}));
  for (const char* bad :
       {"secret", "redis://", "redis://:secret@", "redis://:secret", "redis://a,", "redis://a/secret"})
    EXPECT_FALSE(contains(error_of(redis::Url::parse(bad)).message, "secret")) << bad;
}

TEST(Redis, AnEntryIsTheWholeLinkForItsOwnKeyAndGenerationAlone) {
  const Instant now = ManualClock().now();
  const Link link{.id = LinkId{1ULL << 40},
                  .domain = DomainId{7},
                  .workspace = WorkspaceId{3},
                  .creator = CallerId{4},
                  .code = Code::trusted("é"),
                  .target = TargetUrl::trusted("https://a.example/"),
                  .redirect_type = RedirectType::permanent_redirect,
                  .lifecycle = {now + Seconds(5), LinkState::banned, true, true},
                  .title = "Title",
                  .tags = {"a", "b"},
                  .metadata = "{}",
                  .created_at = Instant(Seconds(-1)),
                  .updated_at = now,
                  .options = {.max_clicks = 2, .password_hash = "hash"},
                  .clicks_spent = 2};
  const redis::Generation generation{5};
  const redis::Command set = must(store_command(key(link), link, generation, now)).command;
  EXPECT_EQ(set.at(3), "url:c:é@7");
  EXPECT_EQ(set.at(5), "5000");
  const std::string& value = set.at(4);
  EXPECT_EQ(read_entry(value, key(link), generation), link);
  EXPECT_FALSE(read_entry(value, key(link), redis::Generation{6}));
  EXPECT_FALSE(read_entry(value, key("é@7"), generation));
  for (std::size_t size = 0; size < value.size(); ++size)
    EXPECT_FALSE(read_entry(value.substr(0, size), key(link), generation)) << size;
  EXPECT_FALSE(store_command(key(link), link, generation, now + Seconds(5)));
}

}  // namespace
}  // namespace linnet::test
