#include "safety/limits/rate_table.hpp"

#include <algorithm>

namespace linnet {
namespace {

constexpr std::uint32_t mask = RateTable::greatest_limit;
/// A slot's time wraps around, so a window that seems to have more seconds left than this has ended, or the
/// clock has stepped back.
constexpr std::uint32_t longest_window = 24 * 3600;

/// From the top: 16 bits of the key, the second when the window ends in 24 bits, and the count in 24.
struct Slot {
  std::uint64_t bits;

  [[nodiscard]] std::uint64_t tag() const { return bits >> 48; }
  [[nodiscard]] std::uint32_t seconds_left(std::uint32_t now) const {
    return (static_cast<std::uint32_t>(bits >> 24) - now) & mask;
  }
  [[nodiscard]] std::uint32_t count(std::uint32_t now) const {
    return seconds_left(now) - 1 < longest_window ? bits & mask : 0;
  }
};

}  // namespace

Grant RateTable::take(const Charge& charge, Instant now) {
  const auto [most, window] = charge.limit;
  if (most == 0) return {charge.wanted};
  const auto bucket = bucket_of(charge.key);
  const std::uint64_t tag = charge.key >> 48;
  const auto second = static_cast<std::uint32_t>(now.time_since_epoch() / Seconds(1));
  const auto length = static_cast<std::uint32_t>(window.count());

  while (true) {
    std::atomic<std::uint64_t>* place = bucket.data();
    Slot seen{~std::uint64_t{0}};
    for (std::uint32_t least = ~0U; std::atomic<std::uint64_t> & one : bucket) {
      const Slot slot{one.load(std::memory_order_relaxed)};
      if (slot.tag() != tag && slot.count(second) >= least) continue;
      least = slot.count(second);
      place = &one;
      seen = slot;
      if (slot.tag() == tag) break;
    }
    const std::uint32_t used =
        seen.tag() == tag && seen.seconds_left(second) <= length ? seen.count(second) : 0;
    const std::uint32_t left = used == 0 ? length : seen.seconds_left(second);
    const std::uint32_t granted = std::min(charge.wanted, most - std::min(most, used));
    const std::uint64_t next = tag << 48 | std::uint64_t{(second + left) & mask} << 24 | (used + granted);
    if (granted == 0 || place->compare_exchange_weak(seen.bits, next, std::memory_order_relaxed))
      return {granted, used + granted, Seconds(left)};
  }
}

}  // namespace linnet
