#pragma once

// Overviews: sums that are stored with each segment of clicks, so that a query whose period covers the whole
// segment need not read its rows. Any thread may call.

#include <string>
#include <vector>

#include "clicks/click_batch.hpp"
#include "clicks/columns/dictionary.hpp"
#include "clicks/stats/counts.hpp"

namespace linnet {

/// The sums of one link's or one workspace's rows in a segment. They leave out no value.
struct Overview {
  /// With no link id, the overview is of all the workspace's links on the domain.
  LinkRef link;
  /// The encoded Sums.
  std::string sums;
  /// The LinkCounts of a workspace's overview.
  std::string link_counts;
};

/// Makes the overviews of one UTC day's rows, which are sorted by link: one for each workspace on each
/// domain, and one for each link with many rows. `dictionary` is that of the batch's clicks.
std::vector<Overview> make_overviews(const ClickBatch& batch, const DictionaryWriter& dictionary);

/// An overview as it is read.
struct Sums {
  using List = std::vector<Counts<std::uint32_t>::Entry>;

  /// Tells encoded Sums from an early overview, which is an encoded ClickBatch.
  static bool are_in(std::string_view bytes);
  /// Nothing if the bytes are damaged.
  static std::optional<Sums> decode(std::string_view bytes);

  /// By the minute of the day.
  List minutes;
  List bot_minutes;
  /// People's clicks by their Gaps.
  List gaps;
  /// By index in the segment's Dictionary. Bots' clicks count only by `bot_kind`.
  ByTrait<List> values;
  VisitorSketch visitors;
};

}  // namespace linnet
