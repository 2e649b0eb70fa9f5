#pragma once

#include "accounts/accounts.hpp"
#include "api/native/api_call.hpp"
#include "clicks/capture/live_feed.hpp"
#include "clicks/stats/stats_service.hpp"
#include "links/link_service.hpp"

namespace linnet::api {

/// The stream of clicks as server-sent events. The arguments must outlive the routes.
void add_live_routes(Routes& routes, LinkService& links, StatsService& stats, LiveFeed& feed,
                     const Accounts& accounts);

}  // namespace linnet::api
