#pragma once

#include <atomic>
#include <memory>

#include "base/counters.hpp"
#include "base/system/memory.hpp"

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
  /// Another key, whose count lies in the same line of memory.
  static constexpr std::uint64_t neighbour_of(std::uint64_t key) { return key ^ std::uint64_t{1} << 63; }
  /// Starts to bring in the memory that `take` will want.
  void prefetch(std::uint64_t key) const { __builtin_prefetch(bucket_of(key).data(), 1); }

 private:
  static constexpr std::size_t ways = 8;

  [[nodiscard]] std::span<std::atomic<std::uint64_t>> bucket_of(std::uint64_t key) const {
    const auto slots = pages_.as<std::atomic<std::uint64_t>>();
    return slots.subspan(key & (slots.size() - 1) & ~(ways - 1), ways);
  }

  Pages pages_;
};

}  // namespace linnet
