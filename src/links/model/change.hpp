// The change feed's entries, by which every node learns which of its cached links to drop.
#pragma once

#include "links/codes/code.hpp"
#include "links/model/feed_position.hpp"

namespace linnet {

/// A link was created, or changed to this version.
struct Change {
  LinkKey key;
  std::uint32_t version = 0;
};

/// What a page of the feed may lack, because some of a store's databases did not answer.
enum class FeedLack : std::uint8_t { nothing, links, accounts };

struct FeedPage {
  std::vector<Change> changes;
  /// Where to go on from.
  FeedPosition position;
  bool has_more = false;
  /// The feed no longer reaches back to the position asked for: anything may have changed.
  bool has_gap = false;
  /// As AccountStore counts it. Zero in a store that no other node changes.
  std::uint64_t accounts_version = 0;
  FeedLack lacks = FeedLack::nothing;
};

}  // namespace linnet
