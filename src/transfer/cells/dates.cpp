#include "transfer/cells/dates.hpp"

#include <re2/re2.h>
#include <charconv>
#include <cmath>

#include "base/text/text.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::transfer {
namespace {

namespace chrono = std::chrono;

Error no_time(std::string_view text) {
  return invalid("{} is not a date that can be read. Write it as 2030-01-31 or 2030-01-31 12:00:00.",
                 quote(text));
}

struct Parts {
  std::string date;
  Milliseconds clock{};
  std::optional<chrono::minutes> offset;
};

int number_in(std::string_view digits) { return parse_integer<int>(digits).value_or(0); }

/// Takes lower case.
std::optional<Parts> cut_parts(const std::string& text) {
  static const RE2 with_clock(
      R"((.*?)(?:t|[ ,_]+(?:at |- )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?[ \x{a0}\x{202f}]*(?:([ap])\.?m\.?)?)"
      R"( *(z|utc|gmt)? *(?:([-+])(\d\d?):?(\d\d)?)?(?: utc)?( \d{4})?(?: \(.*\))?)");
  if (!contains(text, ':')) return Parts{text.ends_with(" utc") ? text.substr(0, text.size() - 4) : text};
  Parts parts;
  std::array<std::string, 10> found;
  auto& [hours, minutes, seconds, fraction, half, zone, sign, zone_hours, zone_minutes, year] = found;
  if (!RE2::FullMatch(text, with_clock, &parts.date, &hours, &minutes, &seconds, &fraction, &half, &zone,
                      &sign, &zone_hours, &zone_minutes, &year))
    return std::nullopt;
  int hour = number_in(hours);
  if (hour > (half.empty() ? 23 : 12) || number_in(minutes) > 59 || number_in(seconds) > 60 ||
      number_in(zone_hours) > 23)
    return std::nullopt;
  if (!half.empty()) hour = (hour % 12) + (half == "p" ? 12 : 0);
  fraction.resize(3, '0');
  parts.date += year;
  parts.clock = chrono::hours(hour) + chrono::minutes(number_in(minutes)) + Seconds(number_in(seconds)) +
                Milliseconds(number_in(fraction));
  if (!zone.empty() || !sign.empty())
    parts.offset = (chrono::hours(number_in(zone_hours)) + chrono::minutes(number_in(zone_minutes))) *
                   (sign == "-" ? -1 : 1);
  return parts;
}

/// From 1, or zero if the word starts none of them.
int place_among(std::string_view word, std::string_view names) {
  int place = 0;
  for (const std::string_view name : split(names, ' ')) {
    ++place;
    if (word.size() >= 3 && name.starts_with(word)) return place;
  }
  return 0;
}

/// A date's numbers in their order, and its month if that is a word.
struct Words {
  std::vector<std::string_view> numbers;
  int month = 0;
  bool has_others = false;

  explicit Words(std::string_view date) {
    while (!date.empty()) {
      const auto is_alike = is_digit(date.front()) ? is_digit : is_letter;
      const std::string_view word = date.substr(0, std::ranges::find_if_not(date, is_alike) - date.begin());
      date.remove_prefix(std::max<std::size_t>(word.size(), 1));
      if (!word.empty()) add(word);
    }
  }

  void add(std::string_view word) {
    const int named = place_among(
        word, "january february march april may june july august september october november december");
    if (is_digit(word.front())) {
      numbers.push_back(word);
    } else if (named > 0) {
      month = named;
    } else if (!contains(" st nd rd th of ", fmt::format(" {} ", word))) {
      has_others =
          has_others || place_among(word, "monday tuesday wednesday thursday friday saturday sunday") == 0;
    }
  }

  [[nodiscard]] bool ends_with_year() const {
    return month == 0 && numbers.size() == 3 && numbers[0].size() <= 2;
  }

  [[nodiscard]] DateOrder shown_order() const {
    if (!ends_with_year()) return DateOrder::unknown;
    if (number_in(numbers[0]) > 12) return DateOrder::day_first;
    return number_in(numbers[1]) > 12 ? DateOrder::month_first : DateOrder::unknown;
  }
};

std::optional<Day> make_day(std::string_view year, int month, int day) {
  constexpr int first_of_last_century = 69;
  if ((year.size() != 2 && year.size() != 4) || month > 12 || day > 31) return std::nullopt;
  const int century = number_in(year) < first_of_last_century ? 2000 : 1900;
  const chrono::year_month_day date =
      chrono::year(number_in(year) + (year.size() == 2 ? century : 0)) / month / day;
  return date.ok() && date.year() >= chrono::year(1) ? std::optional<Day>(date) : std::nullopt;
}

Result<Day> read_date(std::string_view date, std::string_view whole,
                      const std::function<DateOrder()>& order) {
  const Words words(date);
  const std::vector<std::string_view>& numbers = words.numbers;
  std::optional<Day> day;
  if (words.month > 0 && numbers.size() == 2) {
    const std::size_t year = numbers[0].size() == 4 ? 0 : 1;
    day = make_day(numbers[year], words.month, number_in(numbers[1 - year]));
  } else if (words.ends_with_year()) {
    DateOrder chosen = numbers[0] == numbers[1] ? DateOrder::day_first : order();
    if (chosen == DateOrder::unknown) chosen = words.shown_order();
    // Nobody who writes dots puts the month first.
    if (chosen == DateOrder::unknown && contains(date, '.')) chosen = DateOrder::day_first;
    if (chosen == DateOrder::unknown)
      return invalid(
          "{} could have its day or its month first, and the file does not settle it. Say which, with "
          "\"date_order\" (--date-order dmy or mdy).",
          quote(whole));
    const std::size_t month = chosen == DateOrder::month_first ? 0 : 1;
    day = make_day(numbers[2], number_in(numbers[month]), number_in(numbers[1 - month]));
  } else if (words.month == 0 && numbers.size() == 3) {
    day = make_day(numbers[0], number_in(numbers[1]), number_in(numbers[2]));
  } else if (words.month == 0 && numbers.size() == 1 && numbers[0].size() == 8) {
    day = make_day(numbers[0].substr(0, 4), number_in(numbers[0].substr(4, 2)),
                   number_in(numbers[0].substr(6)));
  }
  if (!day || words.has_others) return no_time(whole);
  return *day;
}

/// A spreadsheet's count of days, or Unix time in seconds or milliseconds. Their sizes tell them apart.
std::optional<Instant> read_count(std::string text, const Calendar& calendar) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == ' ' && (text.size() - i) % 4 != 0) return std::nullopt;
  }
  std::erase(text, ' ');
  if (std::ranges::count(text, ',') > 1) std::erase(text, ',');
  if (std::ranges::count(text, '.') > 2) std::erase(text, '.');
  std::ranges::replace(text, ',', '.');
  double count = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count, std::chars_format::fixed).ptr != end) return std::nullopt;
  if (count >= 2e4 && count < 1e5)
    return calendar.from_local(Day(chrono::year(1899) / 12 / 30) + Seconds(std::llround(count * 86400)));
  if (count >= 1e8 && count < 1e11) return Instant(Milliseconds(std::llround(count * 1000)));
  // Not before 1998, since twelve digits that start with 20 are more likely a date and a time.
  if (count >= 9e11 && count < 1e13) return Instant(Milliseconds(std::llround(count)));
  return std::nullopt;
}

}  // namespace

Result<Instant> parse_time(std::string_view text, const Calendar& calendar,
                           const std::function<DateOrder()>& order) {
  constexpr std::size_t date_size = 10;
  // The two usual spellings, quickly.
  if (const auto time = parse_rfc3339(text)) return *time;
  if (text.size() > date_size && text[date_size] == ' ') {
    if (const auto shown =
            parse_rfc3339(fmt::format("{}T{}Z", text.substr(0, date_size), text.substr(date_size + 1))))
      return calendar.from_local(*shown);
  }
  if (const auto time = read_count(std::string(text), calendar)) return *time;

  const std::optional<Parts> parts = cut_parts(to_lower(text));
  if (!parts) return no_time(text);
  TRY_ASSIGN(const Day day, read_date(parts->date, text, order));
  return parts->offset ? day + parts->clock - *parts->offset : calendar.from_local(day + parts->clock);
}

DateOrder order_shown_by(std::string_view text) {
  const std::optional<Parts> parts = cut_parts(to_lower(trim(text)));
  return parts ? Words(parts->date).shown_order() : DateOrder::unknown;
}

}  // namespace linnet::transfer
