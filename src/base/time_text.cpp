#include "base/time_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace linnet {
namespace {

namespace chrono = std::chrono;

/// In `shape`, 9 stands for a digit and ? for anything.
bool starts_like(std::string_view text, std::string_view shape) {
  return text.size() >= shape.size() &&
         std::equal(shape.begin(), shape.end(), text.begin(),
                    [](char s, char c) { return s == '9' ? is_digit(c) : s == '?' || s == c; });
}

int number_at(std::string_view text, std::size_t start, std::size_t digits) {
  return parse_integer<int>(text.substr(start, digits)).value_or(0);
}

std::optional<chrono::minutes> parse_offset(std::string_view text) {
  if (text == "Z" || text == "z") return chrono::minutes(0);
  if (text.size() != 6 || !(starts_like(text, "+99:99") || starts_like(text, "-99:99"))) return std::nullopt;
  const int hours = number_at(text, 1, 2);
  const int minutes = number_at(text, 4, 2);
  if (hours > 23 || minutes > 59) return std::nullopt;
  return chrono::minutes((text[0] == '-' ? -1 : 1) * (hours * 60 + minutes));
}

/// The nearest time whose year has four digits.
Instant nearest_writable(Instant time) {
  constexpr Instant earliest = chrono::sys_days(chrono::year(0) / 1 / 1);
  constexpr Instant latest = chrono::sys_days(chrono::year(10000) / 1 / 1) - Milliseconds(1);
  return std::clamp(time, earliest, latest);
}

struct Civil {
  explicit Civil(Instant time)
      : midnight(chrono::floor<chrono::days>(nearest_writable(time))),
        date(midnight),
        of_day(nearest_writable(time) - midnight) {}

  chrono::sys_days midnight;
  chrono::year_month_day date;
  chrono::hh_mm_ss<Milliseconds> of_day;
};

}  // namespace

std::optional<Instant> parse_rfc3339(std::string_view text) {
  constexpr std::string_view shape = "9999-99-99?99:99:99";
  if (!starts_like(text, shape) || !is_one_of(text[10], "Tt ")) return std::nullopt;
  const chrono::year_month_day date(chrono::year(number_at(text, 0, 4)), chrono::month(number_at(text, 5, 2)),
                                    chrono::day(number_at(text, 8, 2)));
  const chrono::hours hour(number_at(text, 11, 2));
  const chrono::minutes minute(number_at(text, 14, 2));
  const Seconds second(number_at(text, 17, 2));
  if (!date.ok() || hour.count() > 23 || minute.count() > 59 || second.count() > 60) return std::nullopt;
  text.remove_prefix(shape.size());

  Milliseconds fraction(0);
  if (starts_like(text, ".9")) {
    text.remove_prefix(1);
    for (int worth = 100; !text.empty() && is_digit(text[0]); worth /= 10, text.remove_prefix(1)) {
      fraction += Milliseconds((text[0] - '0') * worth);
    }
  }
  const auto offset = parse_offset(text);
  if (!offset) return std::nullopt;

  const Instant time = chrono::sys_days(date) + hour + minute + second + fraction - *offset;
  // An offset can carry a time past the four-digit years, where it could not be written back.
  if (time != nearest_writable(time)) return std::nullopt;
  return time;
}

std::string format_rfc3339(Instant time) {
  const Civil civil(time);
  std::string text = "0000-00-00T00:00:00.000Z";
  const auto put = [&](std::size_t last_digit, std::int64_t number) {
    for (; number > 0; number /= 10) text.at(last_digit--) = static_cast<char>('0' + number % 10);
  };
  put(3, static_cast<int>(civil.date.year()));
  put(6, static_cast<unsigned>(civil.date.month()));
  put(9, static_cast<unsigned>(civil.date.day()));
  put(12, civil.of_day.hours().count());
  put(15, civil.of_day.minutes().count());
  put(18, civil.of_day.seconds().count());
  put(22, civil.of_day.subseconds().count());
  if (text.ends_with(".000Z")) text.erase(19, 4);
  return text;
}

std::string format_http_date(Instant time) {
  static constexpr std::array weekdays{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
  static constexpr std::array months{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                     "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  const Civil civil(time);
  return fmt::format(
      "{}, {:02} {} {:04} {:02}:{:02}:{:02} GMT", weekdays.at(chrono::weekday(civil.midnight).c_encoding()),
      static_cast<unsigned>(civil.date.day()), months.at(static_cast<unsigned>(civil.date.month()) - 1),
      static_cast<int>(civil.date.year()), civil.of_day.hours().count(), civil.of_day.minutes().count(),
      civil.of_day.seconds().count());
}

}  // namespace linnet
