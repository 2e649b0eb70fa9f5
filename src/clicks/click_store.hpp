#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/future.hpp"
#include "base/result.hpp"
#include "links/ids.hpp"

namespace linnet {

/// Batches that one outbox holds, oldest first.
struct Shipment {
  struct Batch {
    /// Rises with each batch, and is never used again.
    std::uint64_t sequence = 0;
    std::string bytes;
  };

  std::uint64_t outbox_id = 0;
  std::vector<Batch> batches;
  bool has_more = false;
};

/// Where a node keeps its batches, on its own disk, until the click store has them. Any thread may call.
class Outbox {
 public:
  virtual ~Outbox() = default;

  virtual Future<Result<>> append(std::string batch) = 0;
  /// Stops at the batch that takes it past `bytes`.
  virtual Future<Result<Shipment>> oldest(std::size_t bytes) = 0;
  virtual Future<Result<>> remove_through(std::uint64_t sequence) = 0;
};

struct ClickTotals {
  std::uint64_t clicks = 0;
  std::uint64_t bot_clicks = 0;

  bool operator==(const ClickTotals&) const = default;
};

/// Where clicks are counted. Any thread may call.
class ClickStore {
 public:
  virtual ~ClickStore() = default;

  /// Counts each batch once, however often it is given. Answers with the clicks that were new.
  virtual Future<Result<std::uint64_t>> fold(Shipment shipment) = 0;
  /// Answers each link in order.
  virtual Future<Result<std::vector<ClickTotals>>> totals(std::vector<LinkId> links) = 0;
};

}  // namespace linnet
