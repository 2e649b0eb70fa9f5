#pragma once

#include <span>

#include "backends/sql/connection.hpp"
#include "clicks/store/segment_store.hpp"

namespace linnet::sql {

/// Where a fold adds its clicks to links' totals.
enum class Adding : std::uint8_t {
  to_blocks,
  /// Gathers additions, or deltas, in the table total_gains, since in a large store a fold would otherwise
  /// rewrite most blocks. One row there serves a "region" of 64 blocks, which are rewritten only when that
  /// row is full.
  to_deltas,
};

/// Each link's click totals of all time, which outlast its segments. Everything here runs inside a
/// transaction.
class Totals {
 public:
  Totals(Connection& connection, Adding adding) : connection_(connection), adding_(adding) {}

  [[nodiscard]] std::vector<ClickTotals> read(std::span<const LinkId> links) const;
  /// The clicks must be sorted by link.
  void add(std::span<const Click> clicks) const;
  void set(std::span<const LinkTotals> totals) const;
  void clear(std::span<const LinkId> links) const;
  /// Merges all deltas into the blocks, which then hold the whole totals.
  void settle_all() const;

 private:
  [[nodiscard]] std::string stored_deltas(std::uint64_t region) const;
  void settle(std::uint64_t region, std::string_view deltas) const;

  Connection& connection_;
  Adding adding_;
};

}  // namespace linnet::sql
