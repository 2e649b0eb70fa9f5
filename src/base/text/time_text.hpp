#pragma once

// Times as text. Any thread may call.

#include <optional>
#include <string>
#include <string_view>

#include "base/system/clock.hpp"

namespace linnet {

/// Reads an RFC 3339 time with any offset. Digits past the millisecond are dropped.
std::optional<Instant> parse_rfc3339(std::string_view text);

/// Writes a time in UTC, with milliseconds only if there are any. A time past the year 9999 is written as
/// that year's last moment.
std::string format_rfc3339(Instant time);

/// Writes a time for HTTP's Date header.
std::string format_http_date(Instant time);

}  // namespace linnet
