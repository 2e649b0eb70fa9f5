#pragma once

#include <array>

#include "base/observe/trace.hpp"
#include "telemetry/ids.hpp"

namespace linnet {

inline constexpr auto service_names =
    std::to_array<std::string_view>({"redirect", "create", "analytics", "api", "other"});

constexpr std::string_view name_of(Service service) {
  return service_names.at(static_cast<std::size_t>(service));
}

/// An answered request, as logs and traces tell of it. It has no address, path, query or header.
struct RequestReport {
  std::string request_id;
  /// Absent unless it is traced, here or by its caller.
  std::optional<TraceId> trace_id;
  /// Zero for none.
  std::uint64_t parent_span = 0;
  /// A literal.
  std::string_view method;
  Trace::Notes notes;
  int status = 0;
  bool is_secure = false;
  SteadyTime start;
  SteadyTime end;

  [[nodiscard]] bool has_failed() const { return status >= 500; }
};

}  // namespace linnet
