#pragma once

// The types for times, and the Clock interface, through which tests control the time of day.

#include <chrono>
#include <mutex>
#include <optional>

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
  /// The time of day, ignoring a recent jump forward of the system's clock. For what cannot be undone, such
  /// as dropping old clicks.
  [[nodiscard]] virtual Instant cautious_now() const { return now(); }
};

/// Filters out a jump in the time of day until the jump has lasted an hour. For one thread at a time.
class JumpFilter {
 public:
  /// Returns the earlier of `now` and what the time would be without a jump that is still doubted.
  Instant earliest(Instant now, SteadyTime steady);

 private:
  /// The trusted difference between the time of day and the steady clock.
  std::optional<Milliseconds> lead_;
  std::optional<SteadyTime> doubted_since_;
};

class SystemClock final : public Clock {
 public:
  [[nodiscard]] Instant now() const override;
  [[nodiscard]] Instant cautious_now() const override;

 private:
  mutable std::mutex mutex_;
  mutable JumpFilter jumps_;
};

}  // namespace linnet
