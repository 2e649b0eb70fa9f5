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

/// Reads the change feed, the store's numbered list of changes to links, and passes each page to `apply`. One
/// read runs at a time, and serves any number of waiters.
///
/// Only the resolver's thread may use it.
class FeedFollower {
 public:
  /// Applies a page of changes. The page stays alive until the returned future has settled.
  using Apply = std::function<Future<Result<>>(const FeedPage&)>;

  FeedFollower(ChangeFeed& store, FeedPosition position, Apply apply, Milliseconds busy_interval,
               ThreadPool& thread, Gate& gate, Metrics& metrics);

  /// Settles once every change that was committed before this call has been applied. If some of the store's
  /// databases did not answer, the FeedLack says which kind of changes may be missing.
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
