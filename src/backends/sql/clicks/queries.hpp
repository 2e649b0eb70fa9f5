#pragma once

// ClickStore's queries, answered from segments. Each runs inside a transaction.

#include "backends/sql/clicks/segments.hpp"
#include "links/model/page.hpp"

namespace linnet::sql {

Result<Stats> read_stats(const Segments& segments, const StatsQuery& query);

Result<std::vector<Share<LinkId>>> read_top(const Segments& segments, const Scope& scope,
                                            const Period& period, std::size_t limit,
                                            const ClickFilter& filter);

CommonValues read_common_values(const Segments& segments, const CommonValuesQuery& query);

Result<Page<DecodedClick>> read_raw_clicks(const Segments& segments, const RawQuery& query);

/// Refuses a filter that some of the rows cannot be held against. It looks only at segments that are no
/// coarser than `coarsest`.
Result<> check_filter(const Segments& segments, const Scope& scope, const Period& period,
                      const ClickFilter& filter, Grain coarsest = Grain::day);

}  // namespace linnet::sql
