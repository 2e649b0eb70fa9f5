#pragma once

#include <atomic>
#include <memory>

#include "base/counters.hpp"
#include "base/system/memory.hpp"

namespace linnet {

/// A hash table of rate-limit counts, in a fixed amount of memory. A key belongs to a bucket of eight slots.
/// In a full bucket a new key replaces the lowest count, so a flood of new keys cannot free a client who is
/// near a limit. Any thread may call, and no call takes a lock.
class RateTable {
 public:
  static constexpr std::uint32_t greatest_limit = (1U << 24) - 1;

  /// `bytes` must be a power of two.
  explicit RateTable(std::size_t bytes) : pages_(bytes) {}

  /// Counts a charge. One with `wanted` of zero only reads the count.
  Grant take(const Charge& charge, Instant now);
  /// A second key in the same bucket as `key`, so that one prefetch serves both.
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
