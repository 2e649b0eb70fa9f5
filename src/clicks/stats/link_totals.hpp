#pragma once

#include "base/async/future.hpp"
#include "clicks/stats/stats.hpp"
#include "links/model/link.hpp"

namespace linnet {

class ClickStore;

/// Each link's clicks of all time, with those that it had before an import. The links must outlive the
/// answer.
Future<Result<std::vector<ClickTotals>>> totals_of(std::vector<const Link*> links, ClickStore& clicks);

}  // namespace linnet
