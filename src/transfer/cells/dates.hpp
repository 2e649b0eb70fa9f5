#pragma once

#include <functional>

#include "base/result.hpp"
#include "clicks/stats/calendar.hpp"

namespace linnet::transfer {

/// For a date such as 01/02/2024.
enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

/// A time in any usual spelling. One with no zone is the calendar's. `order` is asked only if it matters.
Result<Instant> parse_time(std::string_view text, const Calendar& calendar,
                           const std::function<DateOrder()>& order);

/// What a date proves by itself, as 25/12/2024 does.
DateOrder order_shown_by(std::string_view text);

}  // namespace linnet::transfer
