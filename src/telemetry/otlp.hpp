#pragma once

// The encoding of traces for OTLP, OpenTelemetry's protocol. Any thread may call, with an IdSource of its
// own.

#include <span>

#include "telemetry/request_report.hpp"

namespace linnet {

/// The process that traces come from, which OpenTelemetry calls the resource.
struct TraceSource {
  std::string version;
  /// Tells one node from another.
  std::string instance;
  std::string role;
};

/// An ExportTraceServiceRequest of OpenTelemetry's protocol, in Protocol Buffers.
std::string encode_traces(std::span<const RequestReport> reports, const TraceSource& source, IdSource& ids);

}  // namespace linnet
