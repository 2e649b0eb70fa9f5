#pragma once

#include <deque>

#include "base/async/future.hpp"
#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "clicks/capture/bare_counts.hpp"
#include "clicks/capture/click_options.hpp"

namespace linnet {

class Outbox;

/// Holds encoded batches in memory until the outbox, this node's queue on disk, has committed them. If the
/// outbox stays full or stalled, further batches are shed: their detail is dropped and their counts are kept.
/// For one executor's thread.
class OutboxWriter {
 public:
  OutboxWriter(Outbox& outbox, const ClickOptions& options, const Log& log, Metrics& metrics);

  void add(const ClickBatch& batch);
  /// Keeps only the batch's counts. `cause` is for the log.
  void shed(const ClickBatch& batch, std::string_view cause);

  /// Writes the held batches, and returns how many clicks they had, or nothing if no batch was written. One
  /// call may run at a time. With `is_last`, at shutdown, the outbox's size cap is ignored.
  Future<std::optional<std::uint64_t>> flush(bool is_last);

  /// Drops the clicks that are still held, and returns how many they were.
  std::uint64_t abandon();

 private:
  struct Held {
    std::string bytes;
    std::uint64_t weight;
  };

  void hold(const ClickBatch& batch);

  Outbox& outbox_;
  const ClickOptions& options_;
  const Log& log_;
  LogThrottle waiting_lines_;
  LogThrottle shedding_lines_;
  Meter& recorded_;
  Meter& shed_;
  Meter& failures_;
  std::deque<Held> held_;
  std::size_t held_bytes_ = 0;
  BareCounts counts_;
};

/// A new meter in the series of failed click writes, which the writer and the folder share.
Meter& click_failure_meter(Metrics& metrics);

}  // namespace linnet
