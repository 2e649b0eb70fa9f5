#pragma once

#include <string>
#include <vector>

#include "clicks/click_batch.hpp"
#include "clicks/stats/retention.hpp"

namespace linnet {

/// A roll-up that answers for many rows, where a question covers all of their time.
struct Overview {
  /// Without an id, it is of all of the workspace's links on the domain.
  LinkRef link;
  std::string batch;
  /// The LinkCounts of a workspace's overview.
  std::string link_counts;
};

/// Of one UTC day's sorted rows, the first of which is at `earliest`: one for each workspace on each domain,
/// and one for each link with many rows.
std::vector<Overview> make_overviews(ClickBatch& batch, Instant earliest, Grain grain);

}  // namespace linnet
