#include "cli/when.hpp"

#include <array>

#include "base/text/text.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::cli {

Result<Instant> parse_when(std::string_view text, Instant now) {
  if (const auto time = parse_rfc3339(text)) return *time;
  if (const auto midnight = parse_rfc3339(std::string(text) + "T00:00:00Z")) return *midnight;

  constexpr std::array<std::pair<char, Seconds>, 5> units{{{'s', Seconds(1)},
                                                           {'m', std::chrono::minutes(1)},
                                                           {'h', std::chrono::hours(1)},
                                                           {'d', std::chrono::days(1)},
                                                           {'w', std::chrono::weeks(1)}}};
  for (const auto& [letter, unit] : units) {
    if (!text.ends_with(letter)) continue;
    if (const auto count = parse_integer<std::uint32_t>(text.substr(0, text.size() - 1)))
      return now + unit * *count;
  }
  return invalid(
      "{} is not a time. Give a span (30m, 12h, 7d, 2w), a date (2030-01-31), or a time with its offset "
      "(2030-01-31T12:00:00+01:00).",
      quote(text));
}

}  // namespace linnet::cli
