#pragma once

#include <functional>

#include "base/async/future.hpp"
#include "base/counters.hpp"
#include "links/model/change.hpp"
#include "links/model/feed_position.hpp"
#include "links/model/link.hpp"

namespace linnet {

struct CopiedLinks {
  /// They are as new as this, at least.
  FeedPosition position;
  Links links;
};

/// Somewhere to read links that may lag the store, such as a replica. Any thread may call.
class LinkCopy {
 public:
  virtual ~LinkCopy() = default;

  /// Answers each key in order.
  virtual Future<Result<CopiedLinks>> find(std::vector<LinkKey> keys) = 0;
};

/// A copy of every link.
class Replica : public LinkCopy {
 public:
  virtual Future<Result<FeedPosition>> position() = 0;
};

/// A copy of some links, which the nodes fill, and their rate limits' counts.
class SharedCache : public LinkCopy, public SharedCounters {
 public:
  /// Waits for nothing, and may drop them.
  using Fill = std::function<void(std::vector<Link>)>;

  /// Call before the links are read or created. They will have every change up to `position`. Null if they
  /// cannot be taken.
  virtual Fill start_fill(const FeedPosition& position) = 0;
};

/// Settles once this node will no longer serve an older version of the link.
using Evict = std::function<Future<Done>(Change)>;

}  // namespace linnet
