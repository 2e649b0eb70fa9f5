#pragma once

#include <cstddef>

#include "base/system/clock.hpp"

namespace linnet {

/// The settings of a Resolver: its memory cache, its Bloom filter and its reads of the change feed.
struct CacheOptions {
  std::size_t memory_bytes = std::size_t{256} << 20;
  std::size_t filter_bytes = std::size_t{512} << 20;
  /// The age by which a visited entry is read again. The change feed keeps entries current, so this only
  /// catches changes that bypassed the feed.
  Seconds max_age{3600};
  Milliseconds poll_interval{100};
  /// The pause between reads of the feed while several requests wait for it. It doubles if the last read
  /// found no changes.
  Milliseconds busy_feed_interval{0};
};

}  // namespace linnet
