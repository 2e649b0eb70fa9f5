#include "base/text/time_text.hpp"

#include <absl/time/time.h>

#include <algorithm>

#include "base/text/text.hpp"

namespace linnet {
namespace {

/// In `shape`, 9 stands for a digit and ? for anything.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(shape, text,
                            [](char s, char c) { return s == '9' ? is_digit(c) : s == '?' || s == c; });
}

/// The nearest time whose year has four digits.
Instant nearest_writable(Instant time) {
  constexpr Instant earliest = std::chrono::sys_days(std::chrono::year(0) / 1 / 1);
  constexpr Instant latest = std::chrono::sys_days(std::chrono::year(10000) / 1 / 1) - Milliseconds(1);
  return std::clamp(time, earliest, latest);
}

absl::Time to_absl(Instant time) {
  return absl::FromUnixMillis(nearest_writable(time).time_since_epoch().count());
}

}  // namespace

std::optional<Instant> parse_rfc3339(std::string_view text) {
  // Abseil also takes what RFC 3339 does not, such as 2027-1-5 or the offset +01.
  constexpr std::string_view start = "9999-99-99?99:99:99";
  constexpr std::string_view offset = "?99:99";
  if (!has_shape(text.substr(0, start.size()), start)) return std::nullopt;
  if (!is_one_of(text.back(), "Zz") && !has_shape(text.substr(text.size() - offset.size()), offset))
    return std::nullopt;

  const char* const format =
      text[start.find('?')] == ' ' ? "%E4Y-%m-%d %H:%M:%E*S%Ez" : "%E4Y-%m-%d%ET%H:%M:%E*S%Ez";
  absl::Time parsed;
  if (!absl::ParseTime(format, std::string(text), &parsed, nullptr)) return std::nullopt;
  // An offset can carry a time past the four-digit years, where it could not be written back.
  const Instant time{Milliseconds(absl::ToUnixMillis(parsed))};
  return time == nearest_writable(time) ? std::optional(time) : std::nullopt;
}

std::string format_rfc3339(Instant time) {
  // Every link in an answer has several times, and Abseil's own formatting takes several times as long.
  const Instant shown = nearest_writable(time);
  const auto day = std::chrono::floor<std::chrono::days>(shown);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(shown - day);
  std::string text = "0000-00-00T00:00:00.000Z";
  const auto put = [&](std::size_t last_place, std::int64_t number) {
    for (; number > 0; number /= 10) text[last_place--] = static_cast<char>('0' + number % 10);
  };
  put(3, static_cast<int>(date.year()));
  put(6, static_cast<unsigned>(date.month()));
  put(9, static_cast<unsigned>(date.day()));
  put(12, clock.hours().count());
  put(15, clock.minutes().count());
  put(18, clock.seconds().count());
  put(22, clock.subseconds().count());
  if (clock.subseconds() == Milliseconds(0)) text.erase(text.find('.'), 4);
  return text;
}

std::string format_http_date(Instant time) {
  return absl::FormatTime("%a, %d %b %E4Y %H:%M:%S GMT", to_absl(time), absl::UTCTimeZone());
}

}  // namespace linnet
