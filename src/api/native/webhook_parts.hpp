#pragma once

#include "clicks/stats/stats_service.hpp"
#include "links/targets/web_url.hpp"
#include "webhooks/dispatcher.hpp"

namespace linnet::api {

/// What webhooks are sent, and how. The references must outlive the result.
WebhookParts make_webhook_parts(const Accounts& accounts, StatsService& stats, const WebUrl& base,
                                bool allows_private);

}  // namespace linnet::api
