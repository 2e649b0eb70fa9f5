#include <gtest/gtest.h>

#include "backends/postgres/holdings.hpp"
#include "backends/region/rpc_server.hpp"
#include "backends/region/wire.hpp"
#include "backends/shards/reshard.hpp"
#include "support/links.hpp"
#include "support/postgres.hpp"

namespace linnet::test {
namespace {

using postgres::ShardNumber;
using postgres::SlotMap;

std::vector<ShardNumber> first_shards(std::size_t count) {
  std::vector<ShardNumber> shards;
  for (std::size_t number = 1; number <= count; ++number) shards.push_back(static_cast<ShardNumber>(number));
  return shards;
}

TEST(Slots, NeverChangeAndSpreadAMillionCodesEvenly) {
  EXPECT_EQ(postgres::slot_of(key("spring")), postgres::Slot{6});
  SlotMap map;
  for (const auto& move : plan_moves(map, first_shards(3))) map.give(move.slots, move.to);
  std::array<int, 4> counts{};
  for (int i = 0; i < 1'000'000; ++i)
    ++counts.at(static_cast<std::size_t>(map[postgres::slot_of(key(std::to_string(i)))]));
  for (const int count : std::span(counts).subspan(1)) EXPECT_NEAR(count, 333'333, 3'333);
}

TEST(Slots, ANewShardTakesOnlyItsShareEvenAfterAPlanWasCutShort) {
  SlotMap map;
  for (std::size_t count = 1; count <= postgres::most_shards; ++count) {
    std::vector<postgres::SlotMove> moves = plan_moves(map, first_shards(count));
    const bool is_cut_short = count % 3 == 0;
    if (is_cut_short) moves.erase(moves.begin() + std::ssize(moves) / 2, moves.end());
    for (const postgres::SlotMove& move : moves) {
      EXPECT_LT(move.from, move.to);
      EXPECT_TRUE(count % 3 == 1 || move.to == static_cast<ShardNumber>(count));
      map.give(move.slots, move.to);
    }
    if (is_cut_short) continue;
    for (const ShardNumber shard : first_shards(count))
      EXPECT_LE(map.count(shard) - (postgres::slot_count / count), 1) << count;
  }
}

TEST(FeedPosition, IsOrderedFeedByFeed) {
  const auto at = [](std::string_view text) { return must(FeedPosition::parse(text)); };
  EXPECT_TRUE(at("2:5").covers(at("2")) && FeedPosition::newest().covers(at("2:5:9")));
  EXPECT_FALSE(at("3:4").covers(at("2:5")) || at("2:5").covers(at("3:4")) ||
               at("9").covers(FeedPosition::newest()));
  EXPECT_TRUE(at("3:0").may_cover(at("2:5:9")) && !at("3:4").may_cover(at("2:5")));
  FeedPosition both = at("3:4");
  both.reach(at("2:5:9"));
  EXPECT_EQ(both.text(), "3:5:9");
  EXPECT_FALSE(FeedPosition::parse("3:"));
}

class Resharding : public testing::Test {
 protected:
  std::unique_ptr<LinkStore> open(int shards) {
    return must(postgres::open_main_stores(with_shards(scratch, shards), CodeFormat(), scratch.log,
                                           scratch.metrics))
        .links;
  }

  void add_some(const std::function<void(Link&)>& shape = [](Link&) {}) {
    for (int i = 0; i < 40; ++i) {
      NewLink wanted = draft(*store, fmt::format("https://example.com/{}", i));
      wanted.link.tags = {"a", "b"};
      shape(wanted.link);
      links.push_back(add(*store, wanted));
    }
  }

  std::int64_t sql_on(int shard, std::string_view sql) {
    return run_sql(postgres_url(scratch, shard == 0 ? "" : std::to_string(shard)), sql);
  }

  Result<postgres::ReshardOutcome> reshard(int shards,
                                           const std::function<void(std::string_view)>& on_step = {}) {
    return postgres::reshard(with_shards(scratch, shards), [&](std::string_view step, auto...) {
      if (on_step) on_step(step);
    });
  }

  void expect_all_there(LinkStore& node) {
    for (const Link& link : links) EXPECT_EQ(find(node, key(link)), link);
    EXPECT_EQ(must(node.links_after(LinkId{}, 1000)), links);
    EXPECT_EQ(rows_of(node).size(), links.size());
  }

  Scratch scratch;
  std::unique_ptr<LinkStore> store = open(0);
  std::vector<Link> links;
};

// NOLINTBEGIN(misc-const-correctness): clang-tidy 19 overlooks the assignments in these tests.
TEST_F(Resharding, ANodeWithAnOldMapWritesToTheNewShard) {
  add_some();
  const auto editor = open(0);
  const auto creator = open(0);
  const auto follower = open(0);
  FeedPage page{.position = must(follower->feed_end()), .has_more = true};
  must(reshard(2));
  for (Link& link : links) link = retarget(*editor, key(link), "https://example.org/");
  EXPECT_FALSE(try_add(*creator, draft(*creator, "https://example.org/", links[0].code.text())));
  EXPECT_EQ(sql_on(0, "SELECT count(*) FROM links"), 0);
  expect_all_there(*store);

  std::size_t changes = 0;
  while (page.has_more) {
    page = must(follower->read_feed(page.position, 100));
    EXPECT_FALSE(page.has_gap);
    changes += page.changes.size();
  }
  EXPECT_EQ(changes, links.size());
}

TEST_F(Resharding, ArchivedLinksAndKeysMoveToo) {
  add_some([&](Link& link) {
    link.lifecycle.expires_at = Instant();
    link.title = "Old";
  });
  must(store->archive(scratch.clock.now()));
  const auto keyed = [&](int i) {
    CreateBatch batch = batch_of(draft(*store, "https://example.org/"));
    batch.idempotency_key = std::string("\0\xff\"", 3) + std::to_string(i);
    batch.now = SystemClock().now();
    return must(must(store->create(batch)).front());
  };
  std::vector<Link> first;
  first.reserve(20);
  for (int i = 0; i < 20; ++i) first.push_back(keyed(i).link);
  EXPECT_EQ(must(reshard(3)).moved_links, 60);
  for (int i = 0; i < 20; ++i) EXPECT_EQ(keyed(i).link, first[i]);
  for (const Link& link : links) EXPECT_EQ(find(*store, key(link)), link);
  EXPECT_EQ(sql_on(0, "SELECT (SELECT count(*) FROM archives) + (SELECT count(*) FROM claims)"), 0);
}

TEST_F(Resharding, NodesFinishAHandOverThatOnlyTheOldShardHeardOf) {
  add_some();
  must(reshard(1));
  sql_on(
      1,
      "UPDATE shard SET slots = decode(repeat('00', 1024), 'hex'), held = decode(repeat('00', 1024), 'hex')");
  expect_all_there(*store);
}

TEST_F(Resharding, WhatIsWrittenOrDamagedDuringTheCopyIsCopiedAgain) {
  add_some();
  int passes = 0;
  must(reshard(1, [&](std::string_view step) {
    if (step.starts_with("Clearing") || ++passes > 1) return;
    links[0] = retarget(*store, key(links[0]), "https://example.org/");
    sql_on(1, "UPDATE links SET title = 'Damaged' WHERE id = 7");
    expect_all_there(*store);
  }));
  EXPECT_EQ(passes, 3);
  expect_all_there(*store);
}
// NOLINTEND(misc-const-correctness)

TEST_F(Resharding, NothingIsDeletedThatTheNewShardLacks) {
  add_some();
  const auto outcome = reshard(2, [&](std::string_view step) {
    if (step.ends_with("shard 2")) sql_on(1, "DELETE FROM links");
  });
  EXPECT_TRUE(contains(error_of(outcome).message, "missing or older on shard 1"));
  EXPECT_EQ(sql_on(0, "SELECT count(*) FROM links"), 40);
}

TEST(Regions, ACallThatIsCutShortChangesNothing) {
  Scratch scratch;
  const auto links = open_sqlite(scratch);
  const auto clicks = must(sqlite::open_click_store(scratch.path("clicks.db"), scratch.log, scratch.metrics));
  const auto send = [&](const std::string& call) {
    const std::string body =
        must(region::answer_calls(*links, *clicks, proto::encode(region::Bundle{{call}})));
    return must(proto::decode<region::Reply<std::vector<region::ItemOutcome>>>(
        must(proto::decode<region::Bundle>(body)).messages.at(0)));
  };
  const NewLink wanted = draft(*links, "https://example.com/", "far");
  const std::string call = proto::encode(region::Call{.create = batch_of(wanted)});
  for (std::size_t size = 0; size < call.size(); ++size)
    EXPECT_FALSE(send(call.substr(0, size)).is_done) << size;
  EXPECT_EQ(must(send(call).value.at(0).created).link, wanted.link);
}

}  // namespace
}  // namespace linnet::test
