// The back end that many nodes share.

#pragma once

#include "backends/sql/side_stores.hpp"
#include "links/link_copies.hpp"

namespace linnet::postgres {

struct StoreOptions {
  std::string url;
  /// Connections for short reads, and as many for scans, in each store.
  std::size_t readers = 2;
  Milliseconds timeout{5000};
  /// How many changes the feed keeps, at least.
  std::uint64_t feed_length = 1'000'000;
};

/// Blocks while it migrates. `format` is for a new store: an existing one must match it, unless it is absent.
Result<sql::MainStores> open_main_stores(const StoreOptions& options, const std::optional<CodeFormat>& format,
                                         const Log& log, Metrics& metrics);

/// These connect when they are first used.
std::unique_ptr<SegmentStore> open_click_store(const StoreOptions& options, const Log& log, Metrics& metrics);
std::unique_ptr<LinkCopy> open_replica(const StoreOptions& options, const Log& log, Metrics& metrics);

}  // namespace linnet::postgres
