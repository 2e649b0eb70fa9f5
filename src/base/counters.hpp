#pragma once

#include <vector>

#include "base/async/future.hpp"
#include "base/result.hpp"
#include "base/system/clock.hpp"

namespace linnet {

/// At most so many in a window, which starts with the first of them. With none allowed, the limit is off.
struct Limit {
  std::uint32_t most = 0;
  Seconds window{};
};

struct Charge {
  /// A hash of what is counted, and of the limit's name.
  std::uint64_t key = 0;
  Limit limit;
  std::uint32_t wanted = 1;
};

struct Grant {
  /// As many of those wanted as there was room for.
  std::uint32_t granted = 0;
  /// In this window, those included.
  std::uint32_t used = 0;
  Seconds time_left{};
};

/// Counts that all nodes share. Any thread may call.
class SharedCounters {
 public:
  virtual ~SharedCounters() = default;

  /// Answers each charge in order.
  virtual Future<Result<std::vector<Grant>>> take(std::vector<Charge> charges) = 0;
};

}  // namespace linnet
