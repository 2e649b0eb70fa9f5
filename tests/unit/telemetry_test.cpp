#include <gtest/gtest.h>

#include <random>

#include "base/async/thread_pool.hpp"
#include "telemetry/ids.hpp"
#include "telemetry/top_links.hpp"

namespace linnet::test {
namespace {

TEST(TraceParent, ReadsWhatTheStandardAllows) {
  const std::string ids = "-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-";
  const TraceParent parent = TraceParent::parse("00" + ids + "01").value_or(TraceParent());
  EXPECT_EQ(parent.trace.text(), "0af7651916cd43dd8448eb211c80319c");
  EXPECT_EQ(parent.span, 0xb7ad6b7169203331);
  EXPECT_TRUE(parent.is_sampled);
  EXPECT_FALSE(TraceParent::parse("00" + ids + "02").value_or(parent).is_sampled);
  EXPECT_TRUE(TraceParent::parse("01" + ids + "01-more"));
  for (const std::string& wrong :
       {"ff" + ids + "01", "00" + ids + "01-more", "01" + ids + "01more", "00" + ids + "0", "00" + ids + "0A",
        "00-" + std::string(32, '0') + "-b7ad6b7169203331-01",
        "00" + ids.substr(0, 34) + std::string(16, '0') + "-01", std::string()})
    EXPECT_FALSE(TraceParent::parse(wrong)) << wrong;
}

Future<std::string> id_after_travelling(ThreadPool& pool) {
  const Span span("travel");
  co_await MoveTo(pool);
  co_await sleep_on(pool, Milliseconds(1));
  co_return Trace::current() == nullptr ? "" : Trace::current()->request_id();
}

TEST(Trace, FollowsItsOwnCoroutinesAndNoOthers) {
  ThreadPool pool("test", 1);
  const auto trace = std::make_shared<Trace>("mine", true);
  Future<std::string> traced = [&] {
    const TraceScope scope(trace.get());
    return id_after_travelling(pool);
  }();
  EXPECT_EQ(id_after_travelling(pool).wait(), "");
  EXPECT_EQ(traced.wait(), "mine");
  EXPECT_EQ(trace->take_notes().spans.size(), 1);
}

TEST(Metrics, AddsUpAHistogramsPartsAndEscapesLabels) {
  static constexpr auto bounds = std::to_array<std::chrono::microseconds>({Milliseconds(250), Seconds(1)});
  Metrics metrics;
  const std::string label = Metrics::label("a", "\"\\");
  metrics.histogram("h", "Help.", bounds, label).observe(Milliseconds(250));
  metrics.histogram("h", "Help.", bounds, label).observe(Seconds(2));
  metrics.stopwatch("s", "Help.").set(Milliseconds(1500));
  EXPECT_EQ(metrics.render(), R"(# HELP h Help.
# TYPE h histogram
h_bucket{a="\"\\",le="0.25"} 1
h_bucket{a="\"\\",le="1"} 1
h_bucket{a="\"\\",le="+Inf"} 2
h_sum{a="\"\\"} 2.25
h_count{a="\"\\"} 2
# HELP s Help.
# TYPE s gauge
s 1.500
)");
}

TEST(HeavyHitters, FindsTheTopOfAMillionLinksAndNeverOvercounts) {
  std::mt19937_64 chance(1);
  HeavyHitters hitters;
  std::map<LinkId, std::uint64_t> truth;
  for (int i = 0; i < 100'000; ++i) {
    const LinkId link{
        static_cast<std::uint64_t>(std::exp(std::uniform_real_distribution(0.0, 13.8)(chance)))};
    hitters.add(link, 1);
    ++truth[link];
  }
  const auto top = hitters.take(10);
  ASSERT_EQ(top.size(), 10);
  for (const auto& [link, count] : top) {
    EXPECT_LE(static_cast<std::uint64_t>(link), 11);
    EXPECT_LE(count, truth[link]);
    EXPECT_GE(count * 100, truth[link] * 98);
  }
  EXPECT_TRUE(hitters.take(10).empty());
}

}  // namespace
}  // namespace linnet::test
