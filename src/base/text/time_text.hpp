#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/system/clock.hpp"

namespace linnet {

/// Reads an RFC 3339 time with any offset. Digits past the millisecond are dropped.
std::optional<Instant> parse_rfc3339(std::string_view text);

/// In UTC, with milliseconds only if there are any. A time past the year 9999 is written as its end.
std::string format_rfc3339(Instant time);

/// As HTTP's Date field has it.
std::string format_http_date(Instant time);

}  // namespace linnet
