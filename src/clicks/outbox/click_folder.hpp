#pragma once

// Folding: adding the batches in the outbox, this node's queue on disk, to the click store.
//
// A fold reads the oldest batches as a Shipment, has the store add them, and only then removes them from the
// outbox. A crash between the last two steps sends the batches again, and the store counts them once, because
// each has a sequence number that it has seen. While the store is down, batches stay in the outbox. Between
// folds, the leader has the store "tidy": merge, age and erase stored clicks.

#include "base/async/future.hpp"
#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "clicks/capture/click_options.hpp"

namespace linnet {

class ClickStore;
class Outbox;

/// Moves batches from the outbox into the click store, and runs the store's upkeep. For one executor's
/// thread. Only one call of `work` or `finish` may be under way at a time.
class ClickFolder {
 public:
  ClickFolder(Outbox& outbox, ClickStore& store, const ClickOptions& options, const Clock& clock,
              const Log& log, Metrics& metrics);

  /// Says that the outbox has a new batch. May be called while `work` is under way.
  void notify(bool has_clicks) {
    has_unfolded_ = true;
    has_clicks_ |= has_clicks;
    if (has_clicks) newer_since_ = std::min(newer_since_, std::chrono::steady_clock::now());
  }
  void measure_lag();

  /// Folds, tidies the store and scrubs the outbox, each only if it is due.
  Future<Done> work();
  /// For shutdown: folds for about five seconds at most. The next start folds what is left.
  Future<Done> finish();

 private:
  Future<Done> fold_until(SteadyTime deadline);
  Future<Result<bool>> fold_oldest();
  Future<Done> tidy();

  Outbox& outbox_;
  ClickStore& store_;
  const ClickOptions& options_;
  const Clock& clock_;
  const Log& log_;
  LogThrottle warnings_;
  Meter& counted_;
  Meter& failures_;
  Meter& lag_;
  /// For the lag metric: when the oldest clicks arrived that a fold has started on, and the oldest that
  /// arrived after those.
  SteadyTime taken_since_ = std::chrono::steady_clock::now();
  SteadyTime newer_since_ = SteadyTime::max();
  /// Starts as true, since an earlier process may have left batches in the outbox.
  bool has_unfolded_ = true;
  /// False while the waiting batches hold only missed codes, as during a scan. Those are folded less often.
  bool has_clicks_ = true;
  SteadyTime next_fold_;
  SteadyTime last_tidy_;
  SteadyTime next_tidy_;
  SteadyTime next_scrub_ = SteadyTime::max();
};

}  // namespace linnet
