#pragma once

#include <string>
#include <vector>

#include "base/system/clock.hpp"

namespace linnet {

/// The settings of the access log and of tracing.
struct TelemetryOptions {
  /// The share of all requests that is logged. Slow and failed requests are logged besides.
  std::uint32_t logged_percent = 1;
  Milliseconds slow{50};
  /// Where traces are posted. Empty for no traces.
  std::string traces_url;
  /// Extra headers for the collector of traces, each as "Name: value".
  std::vector<std::string> traces_fields;
  std::uint32_t traced_redirect_percent = 1;
};

}  // namespace linnet
