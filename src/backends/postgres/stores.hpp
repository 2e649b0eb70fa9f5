// The back end that many nodes share.

#pragma once

#include "backends/sql/side_stores.hpp"

namespace linnet::postgres {

struct ShardUrls {
  std::string primary;
  std::vector<std::string> replicas;
};

struct StoreOptions {
  /// Of the home database.
  std::string url;
  std::vector<std::string> replica_urls;
  std::vector<ShardUrls> shards;
  /// Connections for short reads, and as many for scans, in each store.
  std::size_t readers = 2;
  Milliseconds timeout{5000};
  /// How many changes each feed keeps, at least.
  std::uint64_t feed_length = 1'000'000;
  /// Whether this node is in another region, from where a write holds up the others for long.
  bool is_far = false;
};

/// It connects when it is first used.
std::unique_ptr<SegmentStore> open_click_store(const StoreOptions& options, const Log& log, Metrics& metrics);

}  // namespace linnet::postgres
