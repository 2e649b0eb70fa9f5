#pragma once

#include "base/async/future.hpp"
#include "base/observe/metrics.hpp"
#include "base/system/clock.hpp"
#include "links/store/link_upkeep.hpp"

namespace linnet {

/// Moves the links that expired long ago into archives. For one call at a time.
class LinkArchiver {
 public:
  LinkArchiver(LinkUpkeep& store, std::chrono::days after, const Clock& clock, Metrics& metrics)
      : store_(store),
        after_(after),
        clock_(clock),
        archived_(metrics.counter("linnet_links_archived_total", "Expired links moved into the archive.")) {}

  /// True if there may be more to do.
  Future<Result<bool>> step() {
    CO_TRY_ASSIGN(const std::size_t count, co_await store_.archive(clock_.now() - after_));
    archived_.add(static_cast<std::int64_t>(count));
    co_return count > 0;
  }

 private:
  LinkUpkeep& store_;
  std::chrono::days after_;
  const Clock& clock_;
  Meter& archived_;
};

}  // namespace linnet
