#pragma once

// Visits to unknown codes. Everything here runs inside a transaction.

#include <span>

#include "backends/sql/connection.hpp"
#include "clicks/click_batch.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet::sql {

/// Keeps each day's count exact, and its list of codes short.
void add_misses(Connection& connection, std::span<const Miss> misses);

MissedCodes read_misses(Connection& connection, DomainId domain, const Period& period, std::size_t limit);

}  // namespace linnet::sql
