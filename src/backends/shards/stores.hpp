#pragma once

#include "backends/postgres/stores.hpp"
#include "base/async/periodic.hpp"
#include "links/link_copies.hpp"

namespace linnet::postgres {

/// All of it may be used for as long as `links` lives.
struct SharedStores : sql::MainStores {
  std::vector<std::unique_ptr<Replica>> replicas;
  /// Brings some of the shards' audit entries home. True if there may be more.
  std::function<Future<Result<bool>>()> relay_audit;
  /// Null unless a shard was down at the start. It migrates that one when it is back.
  std::unique_ptr<Periodic> late_shards;
};

/// Blocks while it migrates, and while it spreads a new store over its shards. `format` is for a new store:
/// an existing one must match it, unless it is absent.
Result<SharedStores> open_main_stores(const StoreOptions& options, const std::optional<CodeFormat>& format,
                                      const Log& log, Metrics& metrics);

}  // namespace linnet::postgres
