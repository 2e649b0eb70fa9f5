// ClickStore's queries, answered from ClickHouse. Any thread may call. Each blocks, and throws Failure.

#pragma once

#include "backends/clickhouse/client.hpp"
#include "clicks/stats/stats.hpp"
#include "links/model/page.hpp"

namespace linnet::clickhouse {

Stats read_stats(Client& client, const StatsQuery& query);
std::vector<Share<LinkId>> read_top(Client& client, const Scope& scope, Period period, std::size_t limit);
Result<Page<DecodedClick>> read_raw_clicks(Client& client, const RawQuery& query);

}  // namespace linnet::clickhouse
