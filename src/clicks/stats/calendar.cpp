#include "clicks/stats/calendar.hpp"

#include <array>

#include "base/system/file.hpp"
#include "base/text/text.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

constexpr auto interval_names = std::to_array<std::string_view>({"minute", "hour", "day", "month"});

absl::Time to_absl(Instant time) { return absl::FromUnixMillis(time.time_since_epoch().count()); }
Instant from_absl(absl::Time time) { return Instant(Milliseconds(absl::ToUnixMillis(time))); }

/// Checks a zone's name before Abseil sees it: Abseil opens any path that it is given, and caches every name
/// for good.
bool is_installed_zone(std::string_view name) {
  const auto is_plain = [](char c) { return is_alphanumeric(c) || is_one_of(c, "_+-/"); };
  static const std::string folder = environment_variable("TZDIR");
  return is_upper(name.front()) && std::ranges::all_of(name, is_plain) && !contains(name, "//") &&
         !name.ends_with('/') &&
         file_exists(fmt::format("{}/{}", folder.empty() ? "/usr/share/zoneinfo" : folder, name));
}

}  // namespace

std::string_view name_of(Interval interval) { return interval_names.at(static_cast<std::size_t>(interval)); }

std::optional<Interval> parse_interval(std::string_view name) {
  const auto* const found = std::ranges::find(interval_names, name);
  if (found == interval_names.end()) return std::nullopt;
  return static_cast<Interval>(found - interval_names.begin());
}

Result<Calendar> Calendar::of_zone(std::string_view name) {
  absl::TimeZone zone = absl::UTCTimeZone();
  if (name.empty() || equals_ignoring_case(name, "UTC")) return Calendar(zone);
  if (const auto midnight = parse_rfc3339("1970-01-01T00:00:00" + std::string(name));
      midnight && midnight->time_since_epoch() % std::chrono::minutes(15) == Milliseconds(0)) {
    return Calendar(absl::FixedTimeZone(static_cast<int>(-midnight->time_since_epoch() / Seconds(1))));
  }
  if (is_installed_zone(name) && absl::LoadTimeZone(std::string(name), &zone)) return Calendar(zone);
  return invalid(
      "The time zone {} is not known. Give an IANA name such as Europe/Paris, or an offset such as +05:45.",
      quote(name));
}

Instant Calendar::from_local(Instant shown) const {
  const auto seconds = std::chrono::floor<Seconds>(shown);
  const absl::Time time =
      absl::FromCivil(absl::CivilSecond(1970) + seconds.time_since_epoch().count(), zone_);
  return Instant(Seconds(absl::ToUnixSeconds(time))) + (shown - seconds);
}

Instant Calendar::local(Instant time) const { return time + Seconds(zone_.At(to_absl(time)).offset); }

Instant Calendar::start_of(Day date) const {
  return from_absl(absl::FromCivil(absl::CivilDay(1970, 1, 1) + date.time_since_epoch().count(), zone_));
}

Instant Calendar::start_of(Interval interval, Instant time, int count) const {
  namespace chrono = std::chrono;
  const Instant shown = local(time);
  switch (interval) {
    case Interval::minute: return chrono::floor<chrono::minutes>(time) + chrono::minutes(count);
    // An hour that the clocks show twice is two buckets.
    case Interval::hour: return time - (shown - chrono::floor<chrono::hours>(shown)) + chrono::hours(count);
    case Interval::day: return start_of(day_of(shown) + chrono::days(count));
    case Interval::month: break;
  }
  const chrono::year_month_day date(day_of(shown));
  return start_of(Day((date.year() / date.month() + chrono::months(count)) / 1));
}

Period Calendar::before(Period period, Interval interval) const {
  const auto starts = [&](Interval unit, Instant time) { return start_of(unit, time) == time; };
  if (interval == Interval::month && starts(interval, period.from)) {
    const auto month_of = [&](Instant time) {
      const std::chrono::year_month_day date(day_of(local(time)));
      return date.year() / date.month();
    };
    const Instant last = period.to - Milliseconds(1);
    const int count = static_cast<int>((month_of(last) - month_of(period.from)).count()) + 1;
    Period earlier{start_of(interval, period.from, -count), period.from};
    // A month that is not over is compared with as much of one.
    if (!starts(interval, period.to)) {
      const Milliseconds part = local(period.to) - local(start_of(interval, last));
      earlier.to = std::min(earlier.to, from_local(local(start_of(interval, last, -count)) + part));
    }
    return earlier;
  }
  if (starts(Interval::day, period.from) && starts(Interval::day, period.to)) {
    const Day first = day_of(local(period.from));
    return {start_of(first - (day_of(local(period.to)) - first)), period.from};
  }
  return {period.from - (period.to - period.from), period.from};
}

std::optional<std::vector<Instant>> Calendar::buckets(Interval interval, Period period,
                                                      std::size_t most) const {
  std::vector<Instant> starts;
  for (Instant start = start_of(interval, period.from); start < period.to;) {
    if (starts.size() == most) return std::nullopt;
    starts.push_back(start);
    start = start_of(interval, start, 1);
  }
  return starts;
}

}  // namespace linnet
