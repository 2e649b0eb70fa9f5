#include "base/async/fair_queue.hpp"

#include <gtest/gtest.h>

#include <deque>

#include "support/scratch.hpp"

namespace linnet::test {
namespace {

class FairQueueTest : public testing::Test {
 protected:
  Scratch scratch;
  FairQueue queue{scratch.metrics};
};

TEST_F(FairQueueTest, OneCallersFloodHoldsUpNeitherTheirTeamNorAnotherTenant) {
  std::deque<Future<Result<FairQueue::Pass>>> flood;
  for (int i = 0; i < 100; ++i) flood.push_back(queue.wait({1, 1}));
  EXPECT_EQ(std::ranges::count_if(flood, [](const auto& one) { return one.await_ready(); }), 2);
  EXPECT_TRUE(queue.wait({2, 3}).await_ready());

  const auto teammate = queue.wait({1, 2});
  flood.pop_front();
  EXPECT_TRUE(teammate.await_ready());
  must(teammate.take());
  while (!flood.empty()) flood.pop_front();
}

TEST_F(FairQueueTest, WorkWhoseClientLeftWhileItWaitedIsDropped) {
  const Asker asker{1, 1, Departure::expected()};
  std::optional first = must(queue.wait(asker));
  const FairQueue::Pass second = must(queue.wait(asker));
  auto third = queue.wait(asker);
  asker.departure.announce();
  first.reset();
  EXPECT_EQ(error_of(third.wait()).code, ErrorCode::rate_limited);
  EXPECT_EQ(scratch.metric("linnet_abandoned_calls_total"), 1);
}

}  // namespace
}  // namespace linnet::test
