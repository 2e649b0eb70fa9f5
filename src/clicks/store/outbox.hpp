#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/async/future.hpp"
#include "base/result.hpp"
#include "clicks/shipment.hpp"

namespace linnet {

/// Where a node keeps its batches, on its own disk, until the click store has them. Any thread may call.
class Outbox {
 public:
  virtual ~Outbox() = default;

  /// Refuses if it takes up `most_bytes` already.
  virtual Future<Result<>> append(std::string batch, std::uint64_t most_bytes) = 0;
  /// Stops at the batch that takes it past `bytes`.
  virtual Future<Result<Shipment>> oldest(std::size_t bytes) = 0;
  virtual Future<Result<>> remove_through(std::uint64_t sequence) = 0;
  /// Leaves no copy on the disk of what was removed.
  virtual Future<Result<>> scrub() = 0;
};

}  // namespace linnet
