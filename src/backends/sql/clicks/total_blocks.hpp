#pragma once

// Each link's clicks of all time. Everything here runs inside a transaction.

#include <span>

#include "backends/sql/connection.hpp"
#include "clicks/click.hpp"

namespace linnet::sql {

std::vector<ClickTotals> read_totals(Connection& connection, std::span<const LinkId> links);
/// The clicks are in order of link.
void add_to_totals(Connection& connection, std::span<const Click> clicks);
void clear_totals(Connection& connection, std::span<const LinkId> links);

}  // namespace linnet::sql
