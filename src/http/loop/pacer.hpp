#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

#include "http/loop/event_loop.hpp"

namespace linnet::http {

/// Decides when a busy HTTP thread should pause to let requests gather, as a network card coalesces its
/// interrupts: being woken for every one or two requests costs more CPU than answering them.
///
/// The pacer pauses only while many different connections are busy, since pauses would slow a few clients
/// that each wait for an answer before they ask again. It belongs to one worker's thread.
class Pacer {
 public:
  /// The last 10 ms period in which a connection had an event. Each connection keeps a stamp, so that it is
  /// counted once in a period.
  using Stamp = std::uint32_t;

  void note_event(Stamp& stamp) {
    ++events_in_turn_;
    if (std::exchange(stamp, period_) != period_) ++connections_in_period_;
  }

  [[nodiscard]] bool is_busy() const { return is_busy_; }

  /// Call after each turn of the loop. Returns how long to pause, which may be zero.
  [[nodiscard]] std::chrono::nanoseconds end_turn(SteadyTime now) {
    const std::size_t events = std::exchange(events_in_turn_, 0);
    events_in_period_ += events;
    if (const auto length = now - period_start_; length >= period_length) {
      spacing_ = length / static_cast<std::int64_t>(std::max<std::size_t>(events_in_period_, 1));
      is_busy_ = connections_in_period_ >= many_connections && spacing_ < busy_spacing;
      period_start_ = now;
      ++period_;
      events_in_period_ = connections_in_period_ = 0;
    }
    if (!is_busy_ || events >= full_turn) return {};
    return std::clamp(spacing_ * events_to_gather, shortest_pause, longest_pause);
  }

 private:
  static constexpr std::chrono::milliseconds period_length{10};
  /// 10,000 events a second.
  static constexpr std::chrono::microseconds busy_spacing{100};
  static constexpr int events_to_gather = 8;
  static constexpr std::chrono::nanoseconds shortest_pause = std::chrono::microseconds(150);
  static constexpr std::chrono::nanoseconds longest_pause = std::chrono::microseconds(500);
  static constexpr std::size_t many_connections = 40;
  static constexpr std::size_t full_turn = 24;

  SteadyTime period_start_;
  /// The mean time between events in the last period.
  std::chrono::nanoseconds spacing_{};
  Stamp period_ = 1;
  std::size_t events_in_turn_ = 0;
  std::size_t events_in_period_ = 0;
  std::size_t connections_in_period_ = 0;
  bool is_busy_ = false;
};

}  // namespace linnet::http
