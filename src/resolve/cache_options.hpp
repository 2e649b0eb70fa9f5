#pragma once

#include <cstddef>

#include "base/system/clock.hpp"

namespace linnet {

struct CacheOptions {
  std::size_t memory_bytes = std::size_t{256} << 20;
  std::size_t filter_bytes = std::size_t{512} << 20;
  /// The feed keeps entries right. Reading them again after this long only mends what bypassed the feed.
  Seconds max_age{3600};
  Milliseconds poll_interval{100};
  /// While several requests at a time wait for the feed, reads of it are this far apart, and twice as far if
  /// it has no news.
  Milliseconds busy_feed_interval{0};
};

}  // namespace linnet
