#pragma once

#include <functional>
#include <vector>

#include "base/gate.hpp"
#include "base/metrics.hpp"
#include "base/thread_pool.hpp"
#include "links/link_store.hpp"

namespace linnet {

/// Reads the store's change feed, one read at a time, for any number of waiters.
///
/// It belongs to the resolver's thread.
class FeedFollower {
 public:
  /// The page outlives the answer.
  using Apply = std::function<Future<Result<>>(const FeedPage&)>;

  FeedFollower(LinkStore& store, FeedPosition position, Apply apply, Milliseconds busy_interval,
               ThreadPool& thread, Gate& gate, Metrics& metrics);

  /// Settles once every change that was committed before this call has been applied, but for what it says
  /// is lacking.
  Future<Result<FeedLack>> catch_up();
  void measure_lag();

 private:
  Future<Done> serve_waiters();
  Future<Result<FeedLack>> read_to_end();

  LinkStore& store_;
  FeedPosition position_;
  Apply apply_;
  Milliseconds busy_interval_;
  ThreadPool& thread_;
  Gate& gate_;
  Meter& reads_;
  Meter& gaps_;
  Meter& lag_;
  SteadyTime caught_up_at_ = std::chrono::steady_clock::now();
  /// A read that is under way may have begun before these asked, so they share the next one.
  std::vector<Promise<Result<FeedLack>>> waiting_;
  bool is_reading_ = false;
};

}  // namespace linnet
