#pragma once

#include "base/async/future.hpp"
#include "links/model/change.hpp"

namespace linnet {

/// Tells of every create and edit, in order, so that caches can follow the store. Any thread may call. An
/// outage is `unavailable`.
class ChangeFeed {
 public:
  virtual ~ChangeFeed() = default;

  /// Differs between a store and a copy of it, whose feed has the same positions for other changes.
  virtual Future<Result<std::string>> lineage() = 0;

  virtual Future<Result<FeedPosition>> feed_end() = 0;
  /// `limit` is for each database. One link's changes come in order, except while it moves to another
  /// database.
  virtual Future<Result<FeedPage>> read_feed(FeedPosition after, std::size_t limit) = 0;
};

}  // namespace linnet
