#pragma once

#include "api/native/api_call.hpp"
#include "clicks/stats/stats_service.hpp"
#include "links/link_service.hpp"

namespace linnet::api {

/// The calls that give figures about clicks. The arguments must outlive the routes.
void add_stats_routes(Routes& routes, LinkService& links, StatsService& stats, ClickStore& clicks);

}  // namespace linnet::api
