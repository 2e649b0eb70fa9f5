#pragma once

// ClickStore's queries, answered from segments. Each runs inside a transaction.

#include "backends/sql/clicks/segments.hpp"
#include "links/model/page.hpp"

namespace linnet::sql {

Stats read_stats(const Segments& segments, const StatsQuery& query);

std::vector<Share<LinkId>> read_top(const Segments& segments, const Scope& scope, const Period& period,
                                    std::size_t limit);

Result<Page<DecodedClick>> read_raw_clicks(const Segments& segments, const RawQuery& query);

}  // namespace linnet::sql
