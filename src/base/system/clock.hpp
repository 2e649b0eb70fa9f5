#pragma once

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
  /// The same, but no later than it would be without a recent jump. For what cannot be undone, such as
  /// dropping old clicks.
  [[nodiscard]] virtual Instant cautious_now() const { return now(); }
};

/// Believes a jump of the time of day once it has lasted an hour.
class JumpFilter {
 public:
  /// The earlier of `now` and the time that is believed.
  Instant earliest(Instant now, SteadyTime steady);

 private:
  /// Of the time of day from the steady time.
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
