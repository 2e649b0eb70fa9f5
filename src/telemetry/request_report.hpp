#pragma once

// The report of one request, which an HTTP thread makes and hands to the access log and the trace exporter.

#include <array>

#include "base/observe/trace.hpp"
#include "telemetry/ids.hpp"

namespace linnet {

inline constexpr auto service_names =
    std::to_array<std::string_view>({"redirect", "create", "analytics", "api", "other"});

constexpr std::string_view name_of(Service service) {
  return service_names.at(static_cast<std::size_t>(service));
}

/// An answered request, as the access log and traces describe it. It holds no address, path, query or header.
struct RequestReport {
  std::string request_id;
  /// Absent unless this server or the caller traces the request.
  std::optional<TraceId> trace_id;
  /// The caller's span, or zero if there is none.
  std::uint64_t parent_span = 0;
  /// A view of a string literal, since the report outlives the request.
  std::string_view method;
  Trace::Notes notes;
  int status = 0;
  bool is_secure = false;
  SteadyTime start;
  SteadyTime end;

  [[nodiscard]] bool has_failed() const { return status >= 500; }
};

}  // namespace linnet
