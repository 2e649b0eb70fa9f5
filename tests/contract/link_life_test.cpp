// What every LinkStore must do with options, limits, the archive, erasure and the audit log.

#include <gtest/gtest.h>

#include "support/links.hpp"
#include "support/postgres.hpp"

namespace linnet::test {
namespace {

using Open = std::unique_ptr<LinkStore> (*)(Scratch&, const CodeFormat&, std::uint64_t feed_length);

class LinkLifeContract : public testing::TestWithParam<Open> {
 protected:
  Link add_with(const std::function<void(Link&)>& shape) {
    NewLink wanted = draft(*store, "https://example.com/" + std::to_string(++count));
    shape(wanted.link);
    return add(*store, wanted);
  }

  Link add_expired() {
    return add_with([&](Link& link) {
      link.lifecycle.expires_at = now - Seconds(10);
      link.title = "Sale";
      link.tags = {"old"};
      link.metadata = R"({"a":1})";
      link.options = options;
    });
  }

  void archive_all() {
    while (must(store->archive(now)) > 0) {
    }
  }

  Scratch scratch;
  std::unique_ptr<LinkStore> store = GetParam()(scratch, {}, 10'000);
  const Instant now = scratch.clock.now();
  const LinkOptions options{Instant(Seconds(-5)),
                            3,
                            "hash",
                            true,
                            true,
                            {{"DE,FR", "mobile", "iOS", "de", now, now + Seconds(1), "https://example.de/"},
                             {.countries = "JP", .target = "https://example.jp/"}},
                            {{"https://a.example/", 0}, {"https://b.example/", 70}}};
  int count = 0;
};

TEST_P(LinkLifeContract, GrantsExactlyMaxClicksAndTellsTheFeedOfTheLast) {
  const Link link = add_with([&](Link& one) { one.options = options; });
  EXPECT_EQ(find(*store, key(link)), link);
  const FeedPosition before = must(store->feed_end());
  std::vector<Future<Result<std::optional<Spending>>>> attempts;
  attempts.reserve(50);
  for (int i = 0; i < 50; ++i) attempts.push_back(store->spend_click({key(link), now}));
  EXPECT_EQ(
      std::ranges::count_if(attempts, [](auto& attempt) { return must(must(attempt.wait())).is_granted; }),
      3);
  EXPECT_EQ(must(store->read_feed(before, 10)).changes.size(), 1);
  EXPECT_EQ(rows_of(*store).front().status_at(now), LinkStatus::exhausted);
}

TEST_P(LinkLifeContract, AReceiptRepeatsItsClickForThirtySecondsUnlessTheLinkIsStopped) {
  const Link link = add_with([](Link& one) { one.options.max_clicks = 1; });
  const auto spend = [&](const std::string& receipt, Seconds later) {
    const Spending spent = must(must(store->spend_click({key(link), now + later, receipt})));
    return std::pair(spent.is_granted, spent.is_repeat);
  };
  EXPECT_EQ(spend("mine", Seconds(0)), std::pair(true, false));
  EXPECT_EQ(spend("mine", Seconds(29)), std::pair(true, true));
  for (const char* other : {"another's", ""}) EXPECT_FALSE(spend(other, Seconds(1)).first) << other;

  change(*store, key(link), [](Link& one) { one.lifecycle.state = LinkState::disabled; });
  EXPECT_FALSE(spend("mine", Seconds(1)).first);
  change(*store, key(link), [](Link& one) { one.lifecycle.state = LinkState::active; });
  EXPECT_FALSE(spend("mine", Seconds(31)).first);
}

TEST_P(LinkLifeContract, AnArchivedLinkReadsAsBeforeKeepsItsCodeAndComesBack) {
  std::vector<Link> links;
  links.reserve(150);
  for (int i = 0; i < 150; ++i) links.push_back(add_expired());
  const Link fresh = add_with([&](Link& link) { link.lifecycle.expires_at = now + Seconds(1); });
  archive_all();

  for (const Link& link : {links.front(), links.back(), fresh}) EXPECT_EQ(find(*store, key(link)), link);
  EXPECT_EQ(rows_of(*store).front(), links.front());
  EXPECT_FALSE(try_add(*store, draft(*store, "https://example.org/", links[0].code.text())));

  const Link revived = change(*store, key(links[1]), [](Link& link) {
    link.lifecycle.expires_at = Lifecycle::never;
    link.options = {};
  });
  archive_all();
  EXPECT_EQ(revived.target, links[1].target);
  EXPECT_EQ(find(*store, key(links[2])), links[2]);
  NewLink same = draft(*store, revived.target.text());
  same.reuse_existing = true;
  EXPECT_EQ(add(*store, same), revived);
}

TEST_P(LinkLifeContract, ErasingLeavesTombstonesAndAnAuditLogWithoutTargets) {
  const Link kept = add_with([](Link& link) { link.creator = CallerId{9}; });
  const Link archived = add_expired();
  const Link edited = retarget(*store, key(add_with([](Link&) {})), "https://private.example/");
  archive_all();
  const AuditQuery history{first_workspace, edited.id};
  EXPECT_EQ(must(store->audit(history)).front().after, R"({"long_url":"https://private.example/"})");

  for (ErasureQuery query{.creator = admin.id};
       const auto past = must(store->erase(query, {admin.id, now})).past;)
    query.past = *past;
  for (const Link& link : {archived, edited}) {
    const Link left = must(find(*store, key(link)));
    EXPECT_TRUE(left.is_erased() && left.lifecycle.is_deleted && left.title.empty() && left.tags.empty() &&
                left.options == LinkOptions());
  }
  EXPECT_EQ(find(*store, key(kept)), kept);
  std::vector<std::string> entries;
  for (const AuditEntry& entry : must(store->audit(history)))
    entries.push_back(entry.action + entry.before + entry.after);
  EXPECT_EQ(entries, (std::vector<std::string>{"link.erased", "link.updated", "link.created"}));
}

INSTANTIATE_TEST_SUITE_P(Sqlite, LinkLifeContract, testing::Values(open_sqlite));
INSTANTIATE_TEST_SUITE_P(Postgres, LinkLifeContract, testing::Values(open_postgres));
INSTANTIATE_TEST_SUITE_P(Shards, LinkLifeContract, testing::Values(open_three_shards));

}  // namespace
}  // namespace linnet::test
