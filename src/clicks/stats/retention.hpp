#pragma once

// How long clicks are kept, and how they lose precision as they age.

#include <chrono>
#include <cstdint>

#include "base/system/clock.hpp"

namespace linnet {

/// The precision in time at which stored clicks are kept. The numbers are stored.
enum class Grain : std::uint8_t { raw = 0, minute = 1, quarter_hour = 2, day = 3, gone = 4 };

using QuarterHours = std::chrono::duration<std::int64_t, std::ratio<15L * 60>>;

/// Rounds a time to a grain, and to the minute for `raw`. Quarter hours are used because every time zone's
/// hours start on one. A whole day is dated at its noon in UTC, which in any zone is on the date that has
/// most of that day.
inline Instant coarsen(Instant time, Grain grain) {
  if (grain >= Grain::day) return day_of(time) + std::chrono::hours(12);
  if (grain == Grain::quarter_hour) return std::chrono::floor<QuarterHours>(time);
  return std::chrono::floor<std::chrono::minutes>(time);
}

/// How long each grain is kept, past the end of a click's UTC day.
struct Retention {
  std::chrono::days raw{30};
  std::chrono::days minutes{30};
  std::chrono::days hours{365};
  std::chrono::days days{1826};

  /// The first day that must still be kept at `grain`, or at a finer one.
  [[nodiscard]] Day first_day(Grain grain, Instant now) const {
    auto span = raw;
    if (grain >= Grain::minute) span = std::max(span, minutes);
    if (grain >= Grain::quarter_hour) span = std::max(span, hours);
    if (grain >= Grain::day) span = std::max(span, days);
    return day_of(now) - span;
  }

  [[nodiscard]] Grain grain_for(Day day, Instant now) const {
    for (const Grain grain : {Grain::raw, Grain::minute, Grain::quarter_hour, Grain::day}) {
      if (day >= first_day(grain, now)) return grain;
    }
    return Grain::gone;
  }
};

}  // namespace linnet
