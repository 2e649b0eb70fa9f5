#pragma once

#include <span>

#include "telemetry/request_report.hpp"

namespace linnet {

/// Whose traces they are.
struct TraceSource {
  std::string version;
  /// Tells one node from another.
  std::string instance;
  std::string role;
};

/// An ExportTraceServiceRequest of OpenTelemetry's protocol, in Protocol Buffers.
std::string encode_traces(std::span<const RequestReport> reports, const TraceSource& source, IdSource& ids);

}  // namespace linnet
