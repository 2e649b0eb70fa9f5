#pragma once

#include <functional>
#include <string>

#include "base/async/future.hpp"
#include "clicks/shipment.hpp"
#include "clicks/stats/retention.hpp"

namespace linnet {

/// The settings of a ClickPipeline.
struct ClickOptions {
  Retention retention;
  std::uint64_t outbox_bytes = std::uint64_t{1} << 30;
  /// How many bytes of batches may wait in memory while the outbox takes nothing, before their detail is
  /// dropped.
  std::size_t waiting_bytes = std::size_t{16} << 20;
  std::size_t ring_bytes = std::size_t{4} << 20;
  Milliseconds batch_interval{200};
  /// Whether this node should do the click store's upkeep now. If null, the node always does.
  std::function<bool()> is_leader;
  /// Receives each encoded batch that has clicks, on its way to the outbox. May be null.
  std::function<void(std::string)> relay;
  /// If not null, is called in place of the click store's `fold`.
  std::function<Future<Result<std::uint64_t>>(Shipment)> fold;
};

}  // namespace linnet
