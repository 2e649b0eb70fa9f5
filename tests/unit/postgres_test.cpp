#include "support/postgres.hpp"

#include <gtest/gtest.h>

#include <future>

#include "backends/postgres/schema.hpp"
#include "support/links.hpp"

namespace linnet::test {
namespace {

class PostgresTest : public testing::Test {
 protected:
  Scratch scratch;
  std::string url = postgres_url(scratch);
};

TEST_F(PostgresTest, NodesThatStartTogetherAgreeOnOneStore) {
  std::vector<std::future<SipKey>> starts(6);
  for (auto& start : starts)
    start = std::async(std::launch::async, [&] { return open_postgres(scratch)->code_scheme().key; });
  std::set<SipKey> keys;
  for (auto& start : starts) keys.insert(start.get());
  EXPECT_EQ(keys.size(), 1);
  EXPECT_EQ(run_sql(url, "SELECT count(*) FROM store"), 1);
}

TEST_F(PostgresTest, ARunningNodeOutlivesAMigrationThatANewStartRefuses) {
  const auto store = open_postgres(scratch);
  const Link before = retarget(*store, key(add(*store, draft(*store, "a"))), "b");
  EXPECT_EQ(find(*store, key(before)), before);

  std::vector<sql::Migration> steps(postgres::migrations().begin(), postgres::migrations().end());
  steps.emplace_back(
      "ALTER TABLE links ADD later text; ALTER TABLE audit ADD later text; ALTER TABLE store ADD later text");
  steps.emplace_back("nonsense");
  EXPECT_FALSE(postgres::migrate(url, nullptr, steps));
  EXPECT_TRUE(postgres::migrate(url));
  steps.pop_back();
  must(postgres::migrate(url, nullptr, steps));

  const Link after = retarget(*store, key(add(*store, draft(*store, "a"))), "b");
  EXPECT_EQ(find(*store, key(after)), after);
  EXPECT_TRUE(contains(error_of(postgres::migrate(url)).message, "newer version"));
  EXPECT_EQ(run_sql(url, "SELECT version FROM linnet_schema"), steps.size());
}

TEST_F(PostgresTest, AStoreThatWentBackStepsItsCounterAndBreaksTheFeed) {
  const auto store = open_postgres(scratch);
  // By its lineage, and then by a position that it has never had.
  for (const std::uint64_t lost_changes : {0, 5}) {
    const IdBlock before = must(store->lease_ids(1000));
    const FeedPosition seen(
        FeedMark{static_cast<std::uint64_t>(must(store->feed_end()).mark()) + lost_changes});
    run_sql(url, fmt::format("UPDATE store SET next_id = next_id - 1000{}",
                             lost_changes == 0 ? ", lineage = 'other'" : ""));
    const FeedPage page = must(store->read_feed(seen, 10));
    EXPECT_TRUE(page.has_gap);
    EXPECT_GT(page.position.mark(), seen.mark());
    EXPECT_GT(must(store->lease_ids(1)).first, before.end + 100'000'000);
    EXPECT_FALSE(must(store->read_feed(page.position, 10)).has_gap);
  }
}

TEST_F(PostgresTest, AccountsThatWentBackStartAnEpochToo) {
  const auto store = open_postgres(scratch);
  run_sql(url, "UPDATE store SET accounts_version = 5");
  const FeedPage before = must(store->read_feed(must(store->feed_end()), 1));
  run_sql(url, "UPDATE store SET accounts_version = 4");
  EXPECT_GT(must(store->read_feed(before.position, 1)).accounts_version, 5);
}

TEST_F(PostgresTest, AClosedConnectionFailsNoCall) {
  const postgres::StoreOptions options{.url = url + "&application_name=doomed", .timeout = Seconds(60)};
  const auto store =
      must(postgres::open_main_stores(options, CodeFormat(), scratch.log, scratch.metrics)).links;
  for (int i = 0; i < 2; ++i) {
    EXPECT_TRUE(find(*store, key(add(*store, draft(*store, "a")))));
    EXPECT_GT(run_sql(url,
                      "SELECT count(pg_terminate_backend(pid, 10000)) FROM pg_stat_activity WHERE "
                      "application_name = 'doomed'"),
              1);
  }
}

TEST_F(PostgresTest, ListsGoByAgeThoughEachNodeHasItsOwnIds) {
  const auto store = open_postgres(scratch);
  NewLink newer = draft(*store, "a");
  newer.link.created_at = scratch.clock.now();
  const Link older = add(*store, draft(*store, "b"));
  add(*store, newer);
  EXPECT_EQ(rows_of(*store), (std::vector{older, newer.link}));
}

}  // namespace
}  // namespace linnet::test
