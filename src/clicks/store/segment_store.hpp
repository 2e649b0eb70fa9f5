#pragma once

#include "clicks/click_batch.hpp"
#include "clicks/store/click_store.hpp"

namespace linnet {

struct LinkTotals {
  LinkId link{};
  ClickTotals totals;
};

/// The ClickStore that lies with the links. Where ClickHouse counts the clicks, it still keeps each link's
/// totals, the missed codes and the visitors' keys.
class SegmentStore : public ClickStore {
 public:
  /// The last batch of a run that was folded.
  virtual Future<Result<std::uint64_t>> fold_mark(std::uint64_t run) = 0;
  /// They are in order of link.
  virtual Future<Result<>> set_totals(std::vector<LinkTotals> totals) = 0;
  /// The part of `tidy` that touches no segment.
  virtual Future<Result<>> drop_expired(Retention retention, Instant now) = 0;

  // For moving the history out.

  /// Comes before `totals_from`, and before the tables are copied.
  virtual Future<Result<>> settle_totals() = 0;
  virtual Future<Result<std::vector<std::uint64_t>>> segment_ids() = 0;
  virtual Future<Result<ClickBatch>> read_segment(std::uint64_t id) = 0;
  /// Those of some of the links from `first` on, in order. Empty at the end.
  virtual Future<Result<std::vector<LinkTotals>>> totals_from(LinkId first) = 0;
  /// The totals stay, and what `read_segment` could not decode is set aside.
  virtual Future<Result<>> remove_segments(std::vector<std::uint64_t> ids) = 0;
};

}  // namespace linnet
