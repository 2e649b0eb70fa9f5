#pragma once

#include "backends/postgres/stores.hpp"
#include "base/observe/progress.hpp"

namespace linnet::postgres {

struct ReshardOutcome {
  std::size_t moved_slots = 0;
  std::uint64_t moved_links = 0;
  /// For each of the URLs, how many slots it has now.
  std::vector<std::size_t> slots;
};

/// Blocks while it spreads a store's links evenly over `options.shards`. Nodes go on serving, and find the
/// new shards by themselves. If it fails or is killed, the store is whole, and running it again finishes the
/// work.
Result<ReshardOutcome> reshard(const StoreOptions& options, const ShowProgress& progress);

}  // namespace linnet::postgres
