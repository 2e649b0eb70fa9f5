#pragma once

#include "backends/postgres/stores.hpp"
#include "base/async/periodic.hpp"
#include "links/link_copies.hpp"

namespace linnet::postgres {

/// All of it may be used for as long as `links` lives.
struct SharedStores : sql::MainStores {
  std::vector<std::unique_ptr<Replica>> replicas;
  /// Starts the store's own background jobs, which run for as long as the result lives. It is told how to
  /// learn whether this node is the leader.
  std::function<std::vector<std::unique_ptr<Periodic>>(std::function<bool()>)> start_upkeep;
};

/// Blocks while it migrates, and while it spreads a new store over its shards. `format` is for a new store:
/// an existing one must match it, unless it is absent.
Result<SharedStores> open_main_stores(const StoreOptions& options, const std::optional<CodeFormat>& format,
                                      const Log& log, Metrics& metrics);

}  // namespace linnet::postgres
