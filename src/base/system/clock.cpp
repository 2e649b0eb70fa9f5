#include "base/system/clock.hpp"

#include <algorithm>

namespace linnet {

Instant SystemClock::now() const {
  return std::chrono::floor<Milliseconds>(std::chrono::system_clock::now());
}

Instant SystemClock::cautious_now() const {
  const std::scoped_lock lock(mutex_);
  return jumps_.earliest(now(), std::chrono::steady_clock::now());
}

Instant JumpFilter::earliest(Instant now, SteadyTime steady) {
  constexpr Seconds drift{5};
  constexpr std::chrono::hours probation{1};
  const Milliseconds lead =
      now.time_since_epoch() - std::chrono::floor<Milliseconds>(steady.time_since_epoch());
  if (lead_ && std::chrono::abs(lead - *lead_) > drift) {
    if (!doubted_since_) doubted_since_ = steady;
    if (steady - *doubted_since_ < probation) return std::min(now, now - lead + *lead_);
  }
  lead_ = lead;
  doubted_since_.reset();
  return now;
}

}  // namespace linnet
