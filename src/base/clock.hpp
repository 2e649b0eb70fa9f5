#pragma once

#include <chrono>

namespace linnet {

using Milliseconds = std::chrono::milliseconds;
using Seconds = std::chrono::seconds;
using Instant = std::chrono::sys_time<Milliseconds>;
using SteadyTime = std::chrono::steady_clock::time_point;

/// A day in UTC.
using Day = std::chrono::sys_days;

constexpr Day day_of(Instant time) { return std::chrono::floor<std::chrono::days>(time); }

/// The time of day. Any thread may ask.
class Clock {
 public:
  virtual ~Clock() = default;
  [[nodiscard]] virtual Instant now() const = 0;
};

class SystemClock final : public Clock {
 public:
  [[nodiscard]] Instant now() const override;
};

}  // namespace linnet
