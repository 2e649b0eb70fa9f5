#include <gtest/gtest.h>

#include <random>

#include "backends/sqlite/stores.hpp"
#include "clicks/bots.hpp"
#include "clicks/click_pipeline.hpp"
#include "support/scratch.hpp"

namespace linnet::test {
namespace {

/// A real outbox that can be made to refuse its writes.
class FaultyOutbox final : public Outbox {
 public:
  explicit FaultyOutbox(Outbox& real) : real_(real) {}

  std::atomic<bool> refuses_appends = false;
  std::atomic<bool> refuses_removals = false;

  Future<Result<>> append(std::string batch) override {
    return refuses_appends ? refusal() : real_.append(batch);
  }
  Future<Result<Shipment>> oldest(std::size_t bytes) override { return real_.oldest(bytes); }
  Future<Result<>> remove_through(std::uint64_t sequence) override {
    return refuses_removals ? refusal() : real_.remove_through(sequence);
  }

 private:
  static Future<Result<>> refusal() { return ready<Result<>>(unavailable("The disk is full.")); }

  Outbox& real_;
};

class Clicks : public testing::Test {
 protected:
  std::unique_ptr<ClickPipeline> start(ClickOptions options = {}) {
    options.batch_interval = Milliseconds(1);
    return std::make_unique<ClickPipeline>(outbox, *file, options, scratch.log, scratch.metrics);
  }

  /// Every tenth is a bot's.
  static void record(ClickPipeline::Recorder& recorder, int count) {
    for (int i = 0; i < count; ++i)
      recorder.record({LinkId{255U + i % 2}, Instant(), i % 10 == 0 ? "Twitterbot/1.0" : "Firefox"});
  }

  void expect_totals_of(std::uint64_t count) {
    const std::vector<ClickTotals> expected{{count * 4 / 10, count / 10}, {count / 2, 0}, {0, 0}};
    EXPECT_EQ(must(file->totals({LinkId{255}, LinkId{256}, LinkId{257}})), expected);
  }

  Scratch scratch;
  std::unique_ptr<sqlite::ClickFile> file =
      must(sqlite::open_click_file(scratch.path("clicks.db"), scratch.log, scratch.metrics));
  FaultyOutbox outbox{*file};
};

TEST_F(Clicks, AStopStoresEveryThreadsClicks) {
  {
    const auto pipeline = start();
    const std::jthread first([&] { record(pipeline->add_recorder(), 30'000); });
    const std::jthread second([&] { record(pipeline->add_recorder(), 30'000); });
  }
  expect_totals_of(60'000);
  EXPECT_TRUE(must(file->oldest(1)).batches.empty());
}

TEST_F(Clicks, AFullRingShedsDetailAndKeepsCounts) {
  record(start({.ring_bytes = 16})->add_recorder(), 1000);
  expect_totals_of(1000);
  EXPECT_EQ(scratch.metric("linnet_clicks_shed_total"), 1000);
}

TEST_F(Clicks, CountsOutlastAnOutboxThatTakesNothing) {
  outbox.refuses_appends = true;
  auto pipeline = start({.max_waiting = 100});
  record(pipeline->add_recorder(), 1000);
  ASSERT_TRUE(eventually([&] {
    return scratch.metric("linnet_click_failures_total") > 1 &&
           scratch.metric("linnet_clicks_shed_total") > 0;
  }));
  outbox.refuses_appends = false;
  pipeline.reset();
  expect_totals_of(1000);
}

TEST_F(Clicks, ABatchLeftInTheOutboxIsNotCountedAgain) {
  outbox.refuses_removals = true;
  record(start()->add_recorder(), 1000);
  EXPECT_FALSE(must(file->oldest(1)).batches.empty());
  outbox.refuses_removals = false;
  record(start()->add_recorder(), 1000);
  expect_totals_of(2000);
}

TEST_F(Clicks, ADamagedBatchHoldsUpNoOther) {
  must(file->append("not a batch"));
  record(start()->add_recorder(), 10);
  expect_totals_of(10);
}

TEST(ClickBatch, ComesBackAsItWasOrNotAtAll) {
  std::mt19937_64 random(1);
  std::vector<Click> clicks(200);
  for (Click& click : clicks)
    click = {LinkId{random()}, Instant(Milliseconds(random() >> 20)), random() % 9 + 1, random() % 2 == 0};
  const std::string bytes = encode_batch(clicks);
  EXPECT_EQ(must(decode_batch(bytes)), clicks);
  for (std::size_t size = 0; size < bytes.size(); size += 17)
    ASSERT_FALSE(decode_batch(bytes.substr(0, size)));
}

TEST(Bots, AreCrawlersAndLinkPreviews) {
  for (const char* agent : {"Twitterbot/1.0", "Slackbot-LinkExpanding 1.0", "WhatsApp/2.23",
                            "facebookexternalhit/1.1", "TelegramBot", "WhatsApp", "Iframely/1.3.1",
                            "(compatible; Discordbot)", "GoogleOther", "Bluesky Cardyb/1.1; +mailto:x",
                            "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"}) {
    EXPECT_TRUE(is_bot(agent)) << agent;
  }
  for (const char* agent : {"", "curl/8.0", "Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/120.0 Mobile"})
    EXPECT_FALSE(is_bot(agent)) << agent;
}

}  // namespace
}  // namespace linnet::test
