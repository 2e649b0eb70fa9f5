#include "api/native/stats/stats_parameters.hpp"

#include "api/native/links/link_parameters.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api {
namespace {

using std::chrono::days;

/// People leave an offset's + unescaped, and it arrives as a space.
std::string with_plus(std::string_view text) {
  constexpr std::size_t offset_size = 6;
  std::string mended(text);
  if (text.size() >= offset_size && text[text.size() - offset_size] == ' ')
    mended[text.size() - offset_size] = '+';
  return mended;
}

/// A date stands for all of it: its start as "from", and its end as "to".
Result<Instant> read_time(const ApiCall& call, std::string_view name, const Calendar& calendar,
                          Instant usual) {
  const std::string text = with_plus(call.parameter(name));
  if (text.empty()) return usual;
  if (text.starts_with("0000")) return invalid("\"{}\" is before the year 1.", name);
  if (const auto time = parse_rfc3339(text)) return *time;
  if (const auto date = parse_rfc3339(text + "T00:00:00Z"))
    return calendar.start_of(day_of(*date) + days(name == "to" ? 1 : 0));
  return invalid("\"{}\" is {}. Give a date (2030-01-31) or a time with its offset (2030-01-31T12:00:00Z).",
                 name, quote(call.parameter(name)));
}

Result<Period> read_period(const ApiCall& call, const Calendar& calendar, Period usual) {
  TRY_ASSIGN(const auto from, read_time(call, "from", calendar, usual.from));
  TRY_ASSIGN(const auto to, read_time(call, "to", calendar, usual.to));
  if (from < to) return Period{from, to};
  const auto as_given = [&](std::string_view name, Instant time) {
    return call.parameter(name).empty() ? format_rfc3339(time) : with_plus(call.parameter(name));
  };
  return invalid(R"("from" ({}) must be before "to" ({}).)", as_given("from", from), as_given("to", to));
}

}  // namespace

Result<Calendar> read_calendar(const ApiCall& call) {
  return Calendar::of_zone(with_plus(call.parameter("tz")));
}

Result<Timeframe> read_timeframe(const ApiCall& call) {
  constexpr int usual_days = 30;
  TRY_ASSIGN(const auto calendar, read_calendar(call));
  const std::string_view interval_name = call.parameter("interval");
  const auto interval = interval_name.empty() ? Interval::day : parse_interval(interval_name);
  if (!interval)
    return invalid("The interval {} is none of minute, hour, day and month.", quote(interval_name));

  TRY_ASSIGN(const auto to, read_time(call, "to", calendar,
                                      calendar.start_of(std::min(*interval, Interval::day), call.now, 1)));
  const Instant from = calendar.start_of(Interval::day, to - Milliseconds(1), 1 - usual_days);
  TRY_ASSIGN(const auto period, read_period(call, calendar, {from, to}));
  const std::string_view compare = call.parameter("compare");
  if (!compare.empty() && compare != "previous")
    return invalid(R"("compare" is {}, and can only be previous.)", quote(compare));
  return Timeframe{calendar, period, *interval, !compare.empty()};
}

Result<Period> read_open_period(const ApiCall& call) {
  TRY_ASSIGN(const auto calendar, read_calendar(call));
  return read_period(call, calendar, {Day(std::chrono::year(0) / 1 / 1), end_of_time});
}

Route with_filters(std::vector<std::string_view> parameters, decltype(Route::action) action) {
  Route route{Right::read, std::move(parameters), std::move(action)};
  for (const Trait trait : people_traits) route.repeatable.push_back(trait_names[trait]);
  return route;
}

Result<ClickFilter> read_filter(const ApiCall& call) {
  ClickFilter filter;
  for (const Trait trait : people_traits) {
    for (const auto& [name, value] : call.parameters) {
      if (name == trait_names[trait]) TRY(filter.add(trait, value));
    }
  }
  return filter;
}

Result<StatsSubject> read_subject(const ApiCall& call) {
  StatsSubject subject{.tag = std::string(call.parameter("tag"))};
  TRY_ASSIGN(subject.domain, call.domain_filter());
  TRY_ASSIGN(subject.filter, read_filter(call));
  return subject;
}

Result<StatsSubject> read_link_subject(const ApiCall& call) {
  StatsSubject subject;
  TRY_ASSIGN(subject.link, named_link(call));
  TRY_ASSIGN(subject.filter, read_filter(call));
  return subject;
}

Result<bool> wants_csv(const ApiCall& call) {
  const std::string_view format = call.parameter("format");
  if (format.empty()) return call.request.head().field("Accept").starts_with("text/csv");
  if (format != "csv" && format != "json")
    return invalid("The format {} is neither json nor csv.", quote(format));
  return format == "csv";
}

}  // namespace linnet::api
