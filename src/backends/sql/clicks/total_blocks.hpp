#pragma once

// Each link's clicks of all time. Everything here runs inside a transaction.

#include <span>

#include "backends/sql/connection.hpp"
#include "clicks/segment_store.hpp"

namespace linnet::sql {

std::vector<ClickTotals> read_totals(Connection& connection, std::span<const LinkId> links);
/// The clicks are in order of link.
void add_to_totals(Connection& connection, std::span<const Click> clicks);
void write_totals(Connection& connection, std::span<const LinkTotals> totals);
/// SegmentStore::totals_from.
std::vector<LinkTotals> list_totals(Connection& connection, LinkId first);
void clear_totals(Connection& connection, std::span<const LinkId> links);

}  // namespace linnet::sql
