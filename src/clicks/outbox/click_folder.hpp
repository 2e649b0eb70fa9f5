#pragma once

#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "clicks/capture/click_options.hpp"
#include "clicks/store/click_store.hpp"

namespace linnet {

/// Moves batches from the outbox into the click store, and has the store's upkeep done. For one executor's
/// thread, and one call at a time.
class ClickFolder {
 public:
  ClickFolder(Outbox& outbox, ClickStore& store, const ClickOptions& options, const Clock& clock,
              const Log& log, Metrics& metrics);

  /// Says that the outbox has a new batch. This may come during a call.
  void notify(bool has_clicks) {
    has_unfolded_ = true;
    has_clicks_ |= has_clicks;
    if (has_clicks) newer_since_ = std::min(newer_since_, std::chrono::steady_clock::now());
  }
  void measure_lag();

  /// Does what is due, if anything.
  Future<Done> work();
  /// Folds what is there, for as long as a stop can wait. The next start takes the rest.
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
  /// When the oldest clicks came that a fold has set out to take, and the oldest that came after them.
  SteadyTime taken_since_ = std::chrono::steady_clock::now();
  SteadyTime newer_since_ = SteadyTime::max();
  /// An earlier run may have left batches behind.
  bool has_unfolded_ = true;
  /// Batches that hold only missed codes, as during a scan, are in no hurry.
  bool has_clicks_ = true;
  SteadyTime next_fold_;
  SteadyTime last_tidy_;
  SteadyTime next_tidy_;
  SteadyTime next_scrub_ = SteadyTime::max();
};

}  // namespace linnet
