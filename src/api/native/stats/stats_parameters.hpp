#pragma once

#include "api/native/api_call.hpp"

namespace linnet::api {

/// ?tz=
Result<Calendar> read_calendar(const ApiCall& call);

/// ?from=, ?to=, ?interval=, ?tz= and ?compare=. Without them, the 30 days that end with today, by day, in
/// UTC.
Result<Timeframe> read_timeframe(const ApiCall& call);

/// ?from=, ?to= and ?tz=. Without them, all time.
Result<Period> read_open_period(const ApiCall& call);

/// A route for readers that also takes the filters.
Route with_filters(std::vector<std::string_view> parameters, decltype(Route::action) action);

/// ?country= and the other filters.
Result<ClickFilter> read_filter(const ApiCall& call);
/// The filters, ?tag= and ?domain=.
Result<StatsSubject> read_subject(const ApiCall& call);
/// The filters, and the link that the path names.
Result<StatsSubject> read_link_subject(const ApiCall& call);

/// ?format=, or else the Accept header.
Result<bool> wants_csv(const ApiCall& call);

}  // namespace linnet::api
