#pragma once

#include "api/native/api_call.hpp"

namespace linnet::api {

/// ?tz=
Result<Calendar> read_calendar(const ApiCall& call);

/// ?from=, ?to=, ?interval= and ?tz=. Without them, the 30 days that end with today, by day, in UTC.
Result<Timeframe> read_timeframe(const ApiCall& call);

/// ?from=, ?to= and ?tz=. Without them, all time.
Result<Period> read_open_period(const ApiCall& call);

}  // namespace linnet::api
