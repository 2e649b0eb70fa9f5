#include "support/clickhouse.hpp"

#include <gtest/gtest.h>

#include "backends/clickhouse/move_history.hpp"
#include "support/clicks.hpp"

namespace linnet::test {
namespace {

class ClickHouseTest : public testing::Test {
 protected:
  static ClickBatch clicks_at(Instant at, std::uint32_t count) {
    ClickBatch batch;
    for (std::uint32_t i = 1; i <= count; ++i)
      batch.clicks.emplace_back(link_ref(1 + i % 2), at, 1, Visitor{i}).traits[Trait::source] =
          batch.labels.of("a\t'\\\"é");
    return batch;
  }

  void publish(const ClickBatch& batch) {
    for_each_event(batch, 7, topic.size(),
                   [&](const ClickEvent& event) { topic.push_back(write_message(event)); });
  }

  void replay(std::size_t batch_size) {
    std::vector<StreamMessage> messages;
    for (const std::string& bytes : topic) {
      messages.push_back({0, &bytes - topic.data(), bytes});
      if (messages.size() == batch_size || &bytes == &topic.back())
        must(store->take(std::exchange(messages, {})));
    }
  }

  std::uint64_t count(const std::string& table) {
    return client.run("SELECT count() FROM " + table).read<std::uint64_t>();
  }

  Scratch scratch;
  const Instant now = scratch.clock.now() + Hours(9);
  std::unique_ptr<clickhouse::ClickHouseStore> store = open_clickhouse(scratch);
  clickhouse::Client client{clickhouse_url(scratch), scratch.log, scratch.metrics};
  std::vector<std::string> topic;
};

TEST_F(ClickHouseTest, AReplayChangesNoFigureAndBringsNothingErasedBack) {
  publish(clicks_at(now - Days(1), 60));
  publish(clicks_at(now, 40));
  replay(1000);
  must(store->erase({LinkId{2}}, now));
  // Before the roll-ups, after them, and after the raw clicks' time.
  for (const int days : {0, 2, 40, 41}) {
    replay(30 + days);
    tidy_up(*store, now + Days(days));
    must(store->refresh_totals());
    const Stats stats = stats_of(*store, {first_workspace});
    EXPECT_EQ(std::pair(stats.totals.clicks, stats.unique_visitors), std::pair(50UL, 50UL)) << days;
    EXPECT_EQ(share_of(stats, Trait::source, "a\t'\\\"é"), 50);
    EXPECT_EQ(must(store->totals({LinkId{1}, LinkId{2}})), (std::vector<ClickTotals>{{50}, {0}}));
  }
  EXPECT_EQ(scratch.metric("linnet_clicks_too_late_total"), 50);
  EXPECT_EQ(count("system.tables WHERE database = currentDatabase() AND name LIKE 'clicks%' AND engine_full "
                  "LIKE '% TTL %'"),
            4);
}

TEST_F(ClickHouseTest, AnErasureIsRepeatedForWhatWasOnItsWay) {
  publish(clicks_at(now, 10));
  replay(10);
  client.run("INSERT INTO erasures SELECT any(at), 1, 1, now() - 200 FROM clicks");
  tidy_up(*store, now + Days(2));
  EXPECT_EQ(stats_of(*store, {first_workspace}).totals.clicks, 5);
  EXPECT_EQ(count("erasures FINAL WHERE pass = 1"), 0);
  EXPECT_TRUE(
      eventually([&] { return count("clicks WHERE link_id = 1 SETTINGS apply_deleted_mask = 0") == 0; }));
}

TEST_F(ClickHouseTest, AMalformedMessageIsSetAsideWithItsCause) {
  publish(clicks_at(now, 1));
  const std::string good = topic.front();
  for (const auto& [right, wrong] : {std::pair("\"version\":1", "\"version\":2"),
                                     {"\"weight\":1", "\"weight\":-1"},
                                     {"2027-", "9999-"},
                                     {"\"bot\":false", "\"bot\":0"},
                                     {"\"country\":null", "\"country\":7"},
                                     {"-0-0", ""},
                                     {"{", "\xff"}})
    topic.push_back(std::string(good).replace(good.find(right), std::strlen(right), wrong));
  topic.insert(topic.end(), {"", "[]"});
  replay(100);
  replay(3);
  EXPECT_EQ(stats_of(*store, {first_workspace}).totals.clicks, 1);
  EXPECT_EQ(count("rejected_messages FINAL"), 9);
  EXPECT_EQ(count("rejected_messages FINAL WHERE cause LIKE '\"weight\"%'"), 1);
}

TEST_F(ClickHouseTest, HistoryMovesInWithTheTotalsThatOutlastedIt) {
  const auto near = must(sqlite::open_click_store(scratch.path("clicks.db"), scratch.log, scratch.metrics));
  for (const int age : {0, 40, 400, 2000}) must(near->fold(shipment_of(clicks_at(now - Days(age), 100))));
  tidy_up(*near, now);

  // Until then the totals stand still, for ClickHouse's lack the history.
  must(store->fold(shipment_of(clicks_at(now + Days(1), 2))));
  must(store->refresh_totals());
  EXPECT_EQ(must(store->totals({LinkId{1}})).front().clicks, 200);

  // A try that is cut short, after which its segments are rewritten under other ids.
  EXPECT_FALSE(move_history(*near, client, [](auto, auto done, auto total) {
    if (done == total) throw clickhouse::Failure("cut short");
  }));
  tidy_up(*store, now);
  must(near->fold(shipment_of(clicks_at(now - Days(40), 1))));
  tidy_up(*near, now);
  const Stats before = stats_of(*near, {first_workspace});

  for (int i = 0; i < 2; ++i) must(move_history(*near, client, [](auto...) {}));
  tidy_up(*store, now);
  must(store->refresh_totals());
  const Stats after = stats_of(*store, {first_workspace}, {Instant(), now + Hours(1)});
  EXPECT_EQ(std::tie(after.totals, after.unique_visitors, after.breakdowns, after.grain),
            std::tie(before.totals, before.unique_visitors, before.breakdowns, before.grain));
  EXPECT_EQ(must(store->totals({LinkId{1}})).front().clicks, 201);
}

TEST_F(ClickHouseTest, TablesFromANewerVersionAreRefused) {
  client.run("INSERT INTO linnet_schema SELECT 99");
  EXPECT_TRUE(
      contains(error_of(store->fold(shipment_of(clicks_at(now, 1))).wait()).message, "newer version"));
  EXPECT_EQ(count("clicks"), 0);
}

}  // namespace
}  // namespace linnet::test
