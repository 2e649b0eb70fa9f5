#pragma once

#include <functional>
#include <vector>

#include "base/async/gate.hpp"
#include "base/async/single_flight.hpp"
#include "base/async/thread_pool.hpp"
#include "base/observe/metrics.hpp"
#include "links/model/change.hpp"

namespace linnet {

class ChangeFeed;

/// Reads the store's change feed, one read at a time, for any number of waiters.
///
/// It belongs to the resolver's thread.
class FeedFollower {
 public:
  /// The page outlives the answer.
  using Apply = std::function<Future<Result<>>(const FeedPage&)>;

  FeedFollower(ChangeFeed& store, FeedPosition position, Apply apply, Milliseconds busy_interval,
               ThreadPool& thread, Gate& gate, Metrics& metrics);

  /// Settles once every change that was committed before this call has been applied, but for what it says
  /// is lacking.
  Future<Result<FeedLack>> catch_up();
  void measure_lag();

 private:
  Future<Result<FeedLack>> read_for_waiters();
  Future<Done> pause_if_busy(std::size_t answered);
  Future<Result<FeedLack>> read_to_end();

  ChangeFeed& store_;
  FeedPosition position_;
  Apply apply_;
  Milliseconds busy_interval_;
  ThreadPool& thread_;
  Gate& gate_;
  Meter& reads_;
  Meter& gaps_;
  Meter& lag_;
  SteadyTime caught_up_at_ = std::chrono::steady_clock::now();
  /// Where the last read started.
  FeedPosition position_before_;
  SingleFlight<FeedLack> reading_{[this] { return read_for_waiters(); },
                                  [this](std::size_t answered) { return pause_if_busy(answered); }};
};

}  // namespace linnet
