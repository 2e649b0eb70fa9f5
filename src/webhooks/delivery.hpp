#pragma once

#include <optional>
#include <string>

#include "base/system/clock.hpp"

namespace linnet {

/// One call that a webhook is to get.
struct Delivery {
  /// Never used again.
  std::uint64_t id = 0;
  int attempts = 0;
  Instant due_at;
  std::string last_error;
  /// An erasure empties the body of a delivery that tells of what was erased. It is then made anew from its
  /// audit entry, which the erasure has cleaned.
  std::string body;
  /// Random, or else zero. A store that has gone back to a snapshot gives its ids again, and a receiver would
  /// drop those deliveries as repeats.
  std::uint64_t nonce = 0;
  /// The audit entry that it tells of. Zero for clicks.
  std::uint64_t audit_id = 0;
};

struct QueueState {
  /// The last audit entry that deliveries were made from. Absent if there is no such webhook.
  std::optional<std::uint64_t> mark;
  std::size_t length = 0;
  std::optional<Delivery> first;
};

}  // namespace linnet
