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
  /// Spends a moment on those that wait.
  ~TraceExporter();

  void add(RequestReport report) { queue_.push(std::move(report)); }

 private:
  /// Says whether more may be waiting.
  bool send_batch();

  TelemetryOptions options_;
  TraceSource source_;
  const Log& log_;
  LogThrottle refusal_lines_;
  Breaker breaker_;
  ReportQueue queue_;
  IdSource ids_;
  /// Kept until the collector takes it or refuses it for good.
  std::string batch_;
  std::size_t batch_size_ = 0;
  Milliseconds pause_{};
  SteadyTime next_try_;
  std::atomic<SteadyTime> deadline_ = SteadyTime::max();
  std::optional<Periodic> sender_;
};

}  // namespace linnet
