#pragma once

#include <deque>

#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "clicks/capture/bare_counts.hpp"
#include "clicks/capture/click_options.hpp"
#include "clicks/store/outbox.hpp"

namespace linnet {

/// Holds batches until the outbox has them. If it is full or stalled, detail is shed and counts are kept.
/// For one executor's thread.
class OutboxWriter {
 public:
  OutboxWriter(Outbox& outbox, const ClickOptions& options, const Log& log, Metrics& metrics);

  void add(const ClickBatch& batch);
  /// Keeps only its counts. `cause` is for the log.
  void shed(const ClickBatch& batch, std::string_view cause);

  /// Writes what is held, and says how many clicks that was, if it wrote any batch. One call may run at a
  /// time. The last overlooks the outbox's cap.
  Future<std::optional<std::uint64_t>> flush(bool is_last);

  /// Gives up on the clicks that are held, and says how many they were.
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

/// Each call makes a new part of the one series.
Meter& click_failure_meter(Metrics& metrics);

}  // namespace linnet
