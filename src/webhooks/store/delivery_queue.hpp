#pragma once

#include <optional>
#include <string>
#include <vector>

#include "accounts/records.hpp"
#include "base/async/future.hpp"
#include "base/result.hpp"

namespace linnet {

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

/// Each webhook's deliveries, in order, on disk until they are done. Any thread may call.
class DeliveryQueue {
 public:
  virtual ~DeliveryQueue() = default;

  virtual Future<Result<QueueState>> state(RecordId webhook) = 0;
  /// Queues each one's body and `audit_id`. Moves the mark on to `mark`, unless that is zero, in the same
  /// transaction. Does nothing if it is there already.
  virtual Future<Result<>> add(RecordId webhook, std::vector<Delivery> deliveries, std::uint64_t mark) = 0;
  /// Stores a delivery's attempts, time and error.
  virtual Future<Result<>> postpone(Delivery delivery) = 0;
  virtual Future<Result<>> remove(std::uint64_t delivery) = 0;
};

}  // namespace linnet
