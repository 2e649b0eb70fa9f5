#pragma once

#include <memory>

#include "http/handler.hpp"
#include "telemetry/access_log.hpp"
#include "telemetry/trace_exporter.hpp"

namespace linnet {

/// Gives requests their ids, metrics, log lines and traces, by wrapping each HTTP thread's handler. It must
/// outlive the handlers that it makes.
class Telemetry {
 public:
  Telemetry(const TelemetryOptions& options, TraceSource source, const Log& log, Metrics& metrics);

  /// Wraps `site` in a handler that reports on each request. Whatever `site` answers in `answer_now` counts
  /// as a redirect from memory. For other requests, `site` should call `Trace::describe`.
  std::unique_ptr<http::Handler> watch(std::unique_ptr<http::Handler> site);

 private:
  class WatchedHandler;

  TelemetryOptions options_;
  const Log& log_;
  Metrics& metrics_;
  AccessLog access_log_;
  std::optional<TraceExporter> exporter_;
};

}  // namespace linnet
