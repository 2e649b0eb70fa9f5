#pragma once

// The table total_blocks, where Totals keeps all but the latest clicks. Each row is a block of 256
// consecutive link ids, with two varints for each: clicks and bots' clicks. Everything here runs inside a
// transaction, and is quickest with links in order.

#include <span>

#include "backends/sql/connection.hpp"
#include "clicks/store/segment_store.hpp"

namespace linnet::sql {

std::vector<ClickTotals> read_blocks(Connection& connection, std::span<const LinkId> links);
void add_to_blocks(Connection& connection, std::span<const LinkTotals> deltas);
void write_blocks(Connection& connection, std::span<const LinkTotals> totals);
/// Implements SegmentStore::totals_from.
std::vector<LinkTotals> list_blocks(Connection& connection, LinkId first);

}  // namespace linnet::sql
