#pragma once

// Time zones, and the buckets of a time series.

#include <absl/time/time.h>

#include <optional>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet {

enum class Interval : std::uint8_t { minute, hour, day, month };

std::string_view name_of(Interval interval);
std::optional<Interval> parse_interval(std::string_view name);

/// Divides time into buckets (minutes, hours, days or months) by the clocks of one time zone. Any thread may
/// use it.
class Calendar {
 public:
  /// An IANA name, or an offset such as +05:45. Empty is UTC.
  static Result<Calendar> of_zone(std::string_view name);

  /// The start of the bucket that is `count` after the one that holds `time`.
  [[nodiscard]] Instant start_of(Interval interval, Instant time, int count = 0) const;
  /// The instant at which a date starts in this zone.
  [[nodiscard]] Instant start_of(Day date) const;
  /// The inverse of `local`. For a time that the clocks show twice, it gives the first.
  [[nodiscard]] Instant from_local(Instant shown) const;
  /// What the zone's clocks show at `time`, expressed as if that were UTC.
  [[nodiscard]] Instant local(Instant time) const;

  /// The starts of the buckets that a period touches. Nothing if they are more than `most`.
  [[nodiscard]] std::optional<std::vector<Instant>> buckets(Interval interval, Period period,
                                                            std::size_t most) const;

  /// The period to compare one with. It lies just before, and has as many months if those are the interval,
  /// or else as many days if it is of whole days, or else the same length.
  [[nodiscard]] Period before(Period period, Interval interval) const;

 private:
  explicit Calendar(absl::TimeZone zone) : zone_(zone) {}

  absl::TimeZone zone_;
};

}  // namespace linnet
