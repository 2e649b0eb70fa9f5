#pragma once

#include <string_view>

#include "base/result.hpp"
#include "base/system/clock.hpp"

namespace linnet::cli {

/// A time as people type it: RFC 3339, a date (its start, in UTC), or a span from now such as 90m or 7d.
Result<Instant> parse_when(std::string_view text, Instant now);

}  // namespace linnet::cli
