#pragma once

#include <atomic>
#include <memory>

#include "base/counters.hpp"
#include "base/pages.hpp"

namespace linnet {

/// Counts against limits in a fixed amount of memory. Where it is full, a newcomer takes the place of the
/// least used of a few, so that no flood of others frees one who is near a limit. Any thread may call, and
/// none takes a lock.
class RateTable {
 public:
  static constexpr std::uint32_t greatest_limit = (1U << 24) - 1;

  /// A power of two.
  explicit RateTable(std::size_t bytes) : pages_(bytes) {}

  /// With none wanted, it only looks.
  Grant take(const Charge& charge, Instant now);

 private:
  Pages pages_;
};

}  // namespace linnet
