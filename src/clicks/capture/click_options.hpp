#pragma once

#include <functional>
#include <string>

#include "clicks/stats/retention.hpp"
#include "clicks/store/outbox.hpp"

namespace linnet {

struct ClickOptions {
  Retention retention;
  std::uint64_t outbox_bytes = std::uint64_t{1} << 30;
  /// How much waits in memory while the outbox takes nothing, before detail is shed.
  std::size_t waiting_bytes = std::size_t{16} << 20;
  std::size_t ring_bytes = std::size_t{4} << 20;
  Milliseconds batch_interval{200};
  /// Whether it is this node's turn at the click store's upkeep. If it is null, it always is.
  std::function<bool()> is_leader;
  /// Sees each encoded batch on its way to the outbox. It may be null.
  std::function<void(std::string)> relay;
  /// Stands in for the click store's `fold`, unless it is null.
  std::function<Future<Result<std::uint64_t>>(Shipment)> fold;
};

}  // namespace linnet
