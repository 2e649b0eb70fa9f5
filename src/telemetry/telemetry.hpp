#pragma once

#include <memory>

#include "http/handler.hpp"
#include "telemetry/access_log.hpp"
#include "telemetry/trace_exporter.hpp"

namespace linnet {

/// The requests' ids, metrics, log lines and traces. It must outlive the handlers that it makes.
class Telemetry {
 public:
  Telemetry(const TelemetryOptions& options, TraceSource source, const Log& log, Metrics& metrics);

  /// A handler that answers as `site` does, and reports on each request. What `site` answers at once is taken
  /// for a redirect from memory, and it describes the rest to their Trace.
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
