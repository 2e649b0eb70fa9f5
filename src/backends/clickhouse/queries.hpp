// ClickStore's queries, answered from ClickHouse. Any thread may call. Each blocks, and throws Failure.

#pragma once

#include "backends/clickhouse/client.hpp"
#include "clicks/stats/stats.hpp"
#include "links/model/page.hpp"

namespace linnet::clickhouse {

Result<Stats> read_stats(Client& client, const StatsQuery& query);
Result<std::vector<Share<LinkId>>> read_top(Client& client, const Scope& scope, Period period,
                                            std::size_t limit, const ClickFilter& filter);
CommonValues read_common_values(Client& client, const CommonValuesQuery& query);
Result<Page<DecodedClick>> read_raw_clicks(Client& client, const RawQuery& query);

}  // namespace linnet::clickhouse
