#pragma once

// Overviews: sums that are stored with each segment of clicks, so that a query whose period covers the whole
// segment need not read its rows. Any thread may call.

#include <string>
#include <vector>

#include "clicks/click_batch.hpp"
#include "clicks/stats/retention.hpp"

namespace linnet {

/// The roll-up of one link's or one workspace's rows in a segment.
struct Overview {
  /// With no link id, the overview is of all the workspace's links on the domain.
  LinkRef link;
  std::string batch;
  /// The LinkCounts of a workspace's overview.
  std::string link_counts;
};

/// Makes the overviews of one UTC day's rows, which are sorted by link and start at the time `earliest`: one
/// for each workspace on each domain, and one for each link with many rows.
std::vector<Overview> make_overviews(ClickBatch& batch, Instant earliest, Grain grain);

}  // namespace linnet
