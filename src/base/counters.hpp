#pragma once

// The interface of the rate-limit counters that a cluster shares, and the values that it takes and returns.

#include <vector>

#include "base/async/future.hpp"
#include "base/result.hpp"
#include "base/system/clock.hpp"

namespace linnet {

/// A rate limit: `most` events in a window that starts with the first of them. A `most` of zero turns the
/// limit off.
struct Limit {
  std::uint32_t most = 0;
  Seconds window{};
};

/// A request to count `wanted` events against a limit.
struct Charge {
  /// A hash of what is counted, and of the limit's name.
  std::uint64_t key = 0;
  Limit limit;
  std::uint32_t wanted = 1;
};

/// The answer to a Charge.
struct Grant {
  /// How many of the wanted events the limit had room for.
  std::uint32_t granted = 0;
  /// The events counted in the current window, including those just granted.
  std::uint32_t used = 0;
  Seconds time_left{};
};

/// Counts that all nodes share. Any thread may call.
class SharedCounters {
 public:
  virtual ~SharedCounters() = default;

  /// Counts the charges, and returns a grant for each, in order.
  virtual Future<Result<std::vector<Grant>>> take(std::vector<Charge> charges) = 0;
};

}  // namespace linnet
