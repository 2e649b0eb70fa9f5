#pragma once

#include "backends/sql/clicks/segments.hpp"
#include "clicks/columns/column_filter.hpp"
#include "clicks/stats/overviews.hpp"

namespace linnet::sql {

/// Reads one segment's blocks, in whichever form they are. What cannot be decoded is logged and left out. It
/// is made for one transaction.
class SegmentReader {
 public:
  /// What a scan hands its rows to. A block's rows come to one of the two.
  struct Receiver {
    /// Gets at least one row. The block lasts only for the call.
    std::function<void(const ClickColumns&, RowList&)> columns;
    std::function<void(const ClickBatch&)> batch;
  };

  /// `segments` must outlive the reader.
  SegmentReader(const Segments& segments, const Segment& segment) : segments_(segments), segment_(segment) {}

  /// Read at the first call. Null if it cannot be decoded.
  const Dictionary* dictionary();
  /// Drops the rows that the filter does not admit. Every call must give the same filter.
  void narrow(const ClickFilter& filter, const ClickColumns& block, RowList& rows);

  /// Hands over the rows that are in the scope and the period.
  void scan(const Scope& scope, const Period& period, const Receiver& receiver);
  void scan(const Block& block, const Scope& scope, const Period& period, const Receiver& receiver);

  /// Adds all of a block's rows to `batch`, which must be the same in each call. False if the block cannot be
  /// decoded.
  bool load(const Block& block, ClickBatch& batch);
  /// The same for an overview that is not Sums, but a roll-up's rows.
  bool load_early_overview(std::string_view bytes, ClickBatch& batch) const;

 private:
  /// Every row gets `gaps` if it is not marked as a roll-up's already, unless `gaps` is zero.
  bool append(std::string_view bytes, Gaps gaps, ClickBatch& batch) const;
  [[nodiscard]] Gaps gaps_of_unmarked() const {
    return segment_.grain == Grain::raw ? 0 : gap::of_early_roll_up;
  }

  const Segments& segments_;
  Segment segment_;
  bool has_read_dictionary_ = false;
  std::optional<Dictionary> dictionary_;
  std::optional<ColumnFilter> filter_;
  /// The loaded batch's label for each index of the dictionary, or zero until it is needed.
  ByTrait<std::vector<Label>> labels_;
};

}  // namespace linnet::sql
