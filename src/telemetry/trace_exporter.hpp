#pragma once

#include <atomic>
#include <optional>

#include "base/async/breaker.hpp"
#include "base/async/periodic.hpp"
#include "telemetry/options.hpp"
#include "telemetry/otlp.hpp"
#include "telemetry/report_queue.hpp"

namespace linnet {

/// Posts traces to a collector over OTLP/HTTP, in batches, on a thread of its own. Any thread may add.
class TraceExporter {
 public:
  TraceExporter(TelemetryOptions options, TraceSource source, const Log& log, Metrics& metrics);
  /// Spends up to about two seconds on sending the traces that are still queued.
  ~TraceExporter();

  void add(RequestReport report) { queue_.push(std::move(report)); }

 private:
  /// Sends one batch, and returns whether more traces may be waiting.
  bool send_batch();

  TelemetryOptions options_;
  TraceSource source_;
  const Log& log_;
  LogThrottle refusal_lines_;
  Breaker breaker_;
  ReportQueue queue_;
  IdSource ids_;
  /// The encoded batch, kept until the collector accepts it or refuses it for good.
  std::string batch_;
  std::size_t batch_size_ = 0;
  Milliseconds pause_{};
  SteadyTime next_try_;
  std::atomic<SteadyTime> deadline_ = SteadyTime::max();
  std::optional<Periodic> sender_;
};

}  // namespace linnet
