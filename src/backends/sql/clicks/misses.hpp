#pragma once

// The table `misses`, which counts visits to codes that no link has. Everything here runs inside a
// transaction.

#include <span>

#include "backends/sql/connection.hpp"
#include "clicks/click_batch.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet::sql {

/// Adds visits. When a day's list of codes grows long, the rarest are merged into the empty code, so the
/// day's total stays exact.
void add_misses(Connection& connection, std::span<const Miss> misses);

MissedCodes read_misses(Connection& connection, DomainId domain, const Period& period, std::size_t limit);

}  // namespace linnet::sql
