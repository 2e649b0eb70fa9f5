#include <gtest/gtest.h>

#include <set>

#include "clicks/capture/click_pipeline.hpp"
#include "support/clicks.hpp"

namespace linnet::test {
namespace {

/// A real outbox that can be made to refuse its writes, or to hang.
class FaultyOutbox final : public Outbox {
 public:
  explicit FaultyOutbox(Outbox& real) : real_(real) {}

  std::atomic<bool> refuses_appends = false;
  std::atomic<bool> refuses_removals = false;
  std::optional<Future<Done>> hangs_until;

  Future<Result<>> append(std::string batch, std::uint64_t most_bytes) override {
    const Future<Done> hang = std::exchange(hangs_until, {}).value_or(ready(Done{}));
    co_await hang;
    if (refuses_appends) co_return unavailable("The disk is full.");
    co_return co_await real_.append(std::move(batch), most_bytes);
  }
  Future<Result<Shipment>> oldest(std::size_t bytes) override { return real_.oldest(bytes); }
  Future<Result<>> remove_through(std::uint64_t sequence) override {
    return refuses_removals ? ready<Result<>>(unavailable("The disk is full."))
                            : real_.remove_through(sequence);
  }
  Future<Result<>> scrub() override { return real_.scrub(); }

 private:
  Outbox& real_;
};

class Clicks : public testing::Test {
 protected:
  std::unique_ptr<ClickPipeline> start(ClickOptions options = {}) {
    options.batch_interval = Milliseconds(5);
    return std::make_unique<ClickPipeline>(outbox, *store, options, VisitorRules(), nullptr, scratch.clock,
                                           scratch.log, scratch.metrics);
  }

  /// Every tenth is a bot's, and the rest are from nine people.
  void record(ClickPipeline::Recorder& recorder, int count) const {
    for (int i = 0; i < count; ++i) {
      recorder.record({link_ref(255U + i % 2), scratch.clock.now(), IpAddress::from_v4(i % 10),
                       i % 10 == 0 ? "Twitterbot/1.0" : "Firefox"});
    }
  }

  void expect_totals_of(std::uint64_t count) {
    const std::vector<ClickTotals> expected{{count * 4 / 10, count / 10}, {count / 2, 0}, {0, 0}};
    EXPECT_EQ(must(store->totals({LinkId{255}, LinkId{256}, LinkId{257}})), expected);
    EXPECT_EQ(stats_of(*store, {first_workspace}).totals, (ClickTotals{count * 9 / 10, count / 10}));
  }

  /// Records until detail is shed, and says how many that took.
  std::uint64_t record_until_shedding(ClickPipeline& pipeline) {
    ClickPipeline::Recorder& recorder = pipeline.add_recorder();
    std::uint64_t count = 0;
    EXPECT_TRUE(eventually([&] {
      record(recorder, 10);
      count += 10;
      return scratch.metric("linnet_clicks_shed_total") > 0;
    }));
    return count;
  }

  Scratch scratch;
  std::unique_ptr<ClickStore> store = open_sqlite_clicks(scratch);
  std::unique_ptr<Outbox> real_outbox =
      must(sqlite::open_outbox(scratch.path("outbox.db"), scratch.log, scratch.metrics));
  FaultyOutbox outbox{*real_outbox};
};

TEST_F(Clicks, AStopStoresEveryThreadsClicks) {
  {
    const auto pipeline = start();
    const std::jthread first([&] { record(pipeline->add_recorder(), 30'000); });
    const std::jthread second([&] { record(pipeline->add_recorder(), 30'000); });
  }
  expect_totals_of(60'000);
  EXPECT_EQ(stats_of(*store, {first_workspace}).unique_visitors, 9);
  EXPECT_TRUE(must(outbox.oldest(1)).batches.empty());
}

TEST_F(Clicks, AFullRingShedsDetailAndKeepsCounts) {
  record(start({.ring_bytes = 16})->add_recorder(), 1000);
  expect_totals_of(1000);
  EXPECT_EQ(scratch.metric("linnet_clicks_shed_total"), 1000);
}

TEST_F(Clicks, CountsOutlastAnOutboxThatRefuses) {
  outbox.refuses_appends = true;
  auto pipeline = start({.waiting_bytes = 1000});
  const std::uint64_t count = record_until_shedding(*pipeline);
  outbox.refuses_appends = false;
  pipeline.reset();
  expect_totals_of(count);
  const Stats stats = stats_of(*store, {first_workspace});
  EXPECT_GT(stats.gaps.shed, 0);
  EXPECT_EQ(stats.gaps.shed, share_of(stats, Trait::browser, ""));
}

TEST_F(Clicks, CountsOutlastAnOutboxThatHangs) {
  Promise<Done> release;
  outbox.hangs_until = release.future();
  auto pipeline = start({.waiting_bytes = 1000});
  const std::uint64_t count = record_until_shedding(*pipeline);
  release.set({});
  pipeline.reset();
  expect_totals_of(count);
}

TEST_F(Clicks, AnOutboxStopsGrowingAtItsCapAndAStopStillStoresTheCounts) {
  outbox.refuses_removals = true;
  auto pipeline = start({.outbox_bytes = 1, .waiting_bytes = 1000});
  const std::uint64_t count = record_until_shedding(*pipeline);
  // Shedding may begin while the first batch is still being written.
  EXPECT_TRUE(eventually([&] { return scratch.metric("linnet_click_failures_total") > 0; }));
  EXPECT_EQ(must(outbox.oldest(1 << 20)).batches.size(), 1);
  EXPECT_TRUE(pipeline->stop());
  expect_totals_of(count);
}

TEST_F(Clicks, ARestartCountsNoBatchAndNoVisitorAgain) {
  outbox.refuses_removals = true;
  record(start()->add_recorder(), 1000);
  EXPECT_FALSE(must(outbox.oldest(1)).batches.empty());
  outbox.refuses_removals = false;
  auto again = start();
  // No click waits for the visitors' key. This read queues behind the key's.
  must(store->totals({LinkId{255}}));
  record(again->add_recorder(), 1000);
  again.reset();
  expect_totals_of(2000);
  EXPECT_EQ(stats_of(*store, {first_workspace}).unique_visitors, 9);
}

TEST_F(Clicks, TheSamePeopleAreNewVisitorsOnTheNextDay) {
  const auto pipeline = start();
  ClickPipeline::Recorder& recorder = pipeline->add_recorder();
  record(recorder, 10);
  ASSERT_TRUE(eventually([&] { return scratch.metric("linnet_clicks_counted_total") == 10; }));
  scratch.clock.advance(Days(1));
  record(recorder, 10);
  EXPECT_TRUE(pipeline->stop());
  std::set<Visitor> hashes;
  for (const DecodedClick& click : must(store->raw_clicks({Scope::of(link_ref(256)), all_time})).items)
    hashes.insert(click.visitor);
  EXPECT_EQ(hashes.size(), 10);
}

TEST_F(Clicks, RetentionRunsByItself) {
  const auto pipeline = start();
  record(pipeline->add_recorder(), 100);
  ASSERT_TRUE(eventually([&] { return scratch.metric("linnet_clicks_counted_total") == 100; }));
  scratch.clock.advance(Days(31));
  EXPECT_TRUE(eventually([&] { return stats_of(*store, {first_workspace}).grain == Grain::quarter_hour; }));
  expect_totals_of(100);
}

TEST_F(Clicks, RetentionGoesOnlyAsFarAsTheClockIsBelieved) {
  record(start()->add_recorder(), 100);
  scratch.clock.advance(Days(31));
  scratch.clock.doubt();
  scratch.clock.advance(Days(3650));
  auto pipeline = start();
  EXPECT_TRUE(eventually([&] { return stats_of(*store, {first_workspace}).grain == Grain::quarter_hour; }));
  pipeline.reset();
  expect_totals_of(100);
}

TEST_F(Clicks, ADamagedBatchHoldsUpNoOther) {
  must(outbox.append("not a batch", 1 << 20));
  record(start()->add_recorder(), 10);
  expect_totals_of(10);
}

}  // namespace
}  // namespace linnet::test
