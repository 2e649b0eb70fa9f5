#pragma once

#include "listing/part.hpp"

namespace linnet::listing {

/// The rows of a part that meet a filter. It finds out as little as it is asked, since most pages are filled
/// long before every row has been looked at. The part and the filter must outlive it. For one thread.
class Matches {
 public:
  Matches(const Part& part, const LinkFilter& filter);

  [[nodiscard]] bool has_none() const { return has_none_; }
  /// Quick, and true for every match.
  bool may_have(Row row) {
    // Past this, going through the rest in order is quicker than a jump to each.
    constexpr std::size_t most_misfits = 2000;
    if (!rows_.has(row)) return false;
    if (fit_columns_ || fits_columns(row)) return true;
    if (++misfits_ == most_misfits) check_columns();
    return false;
  }
  /// For a row that it may have. It may read the row's text. `share_done` is how far the asker
  /// seems to have got through the rows that they will ask about, from 0 to 1.
  bool has(Row row, double share_done);
  /// Looks at every row, and gives those that match.
  const RowSet& all();

 private:
  [[nodiscard]] bool fits_columns(Row row) const {
    const Instant created_at = chunk_.created_at[row];
    if (created_at < filter_.created_from || created_at > filter_.created_until) return false;
    if (filter_.domain && chunk_.domains[row] != *filter_.domain) return false;
    const Lifecycle lifecycle = chunk_.lifecycle(row);
    if ((filter_.drops_exhausted && lifecycle.is_exhausted) ||
        (filter_.drops_expired && lifecycle.expires_at <= filter_.now))
      return false;
    if (!filter_.status) return filter_.takes_deleted || !lifecycle.is_deleted;
    if (blocked_ != nullptr && blocked_->has(row) && !lifecycle.is_deleted)
      return filter_.status == LinkStatus::banned;
    return lifecycle.status_at(filter_.now, chunk_.starts_at[row]) == filter_.status;
  }
  [[nodiscard]] bool has_words(Row row, std::string_view text);
  void check_columns();
  void check_texts();

  const Chunk& chunk_;
  const RowSet* blocked_;
  const LinkFilter& filter_;
  /// Every match, and until `is_exact_` some others.
  RowSet rows_;
  bool has_none_ = false;
  bool fit_columns_ = false;
  bool is_exact_ = false;
  /// Of the rows that it was asked about, how many failed by their columns, and how many by their texts.
  std::size_t misfits_ = 0;
  std::size_t misses_ = 0;
  /// The rows that its words' filters let through.
  std::size_t candidates_ = 0;
  std::string buffer_;
  /// One row's, as a C string.
  std::string text_;
};

/// Whether one link meets a filter.
bool meets(const Link& link, const LinkFilter& filter);

}  // namespace linnet::listing
