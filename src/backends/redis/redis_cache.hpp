#pragma once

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
  /// Empty for the system's authorities.
  std::string ca_file;
};

/// Blocks for a first look at Redis, and works without it if it is down. While `is_leader` says so, this node
/// evicts from Redis what the store's feed says has changed.
Result<std::unique_ptr<SharedCache>> open_cache(const CacheOptions& options, ChangeFeed& store,
                                                const CodeScheme& scheme, std::function<bool()> is_leader,
                                                const Clock& clock, const Log& log, Metrics& metrics);

}  // namespace linnet::redis
