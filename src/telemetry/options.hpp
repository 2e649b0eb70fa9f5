#pragma once

#include <string>
#include <vector>

#include "base/system/clock.hpp"

namespace linnet {

struct TelemetryOptions {
  /// Of all requests. Slow and failed ones are logged besides.
  std::uint32_t logged_percent = 1;
  Milliseconds slow{50};
  /// Where traces are posted. Empty for no traces.
  std::string traces_url;
  /// Each is "Name: value".
  std::vector<std::string> traces_fields;
  std::uint32_t traced_redirect_percent = 1;
};

}  // namespace linnet
