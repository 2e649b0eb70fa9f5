#pragma once

// The cache of links in Redis that a cluster's nodes share, and their shared rate-limit counters. Any thread
// may use it. redis_cache.cpp explains how entries are kept current.

#include <functional>

#include "backends/redis/address.hpp"
#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "base/system/clock.hpp"
#include "links/codes/code_format.hpp"
#include "links/link_copies.hpp"
#include "links/store/change_feed.hpp"

namespace linnet::redis {

struct CacheOptions {
  Url url;
  /// The file of certificate authorities for TLS, or empty for the system's.
  std::string ca_file;
};

/// Blocks for a first look at Redis, and succeeds even if Redis is down. While `is_leader` returns true, this
/// node evicts from Redis the links that the store's change feed says have changed.
Result<std::unique_ptr<SharedCache>> open_cache(const CacheOptions& options, ChangeFeed& store,
                                                const CodeScheme& scheme, std::function<bool()> is_leader,
                                                const Clock& clock, const Log& log, Metrics& metrics);

}  // namespace linnet::redis
