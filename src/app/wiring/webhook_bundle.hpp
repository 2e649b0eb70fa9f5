#pragma once

#include "app/wiring/foundation.hpp"
#include "app/wiring/link_bundle.hpp"
#include "usecases/accounts/manage_webhooks.hpp"
#include "webhooks/dispatcher.hpp"

namespace linnet {

/// Webhooks, and the deliveries to them.
struct WebhookBundle {
  WebhookBundle(const Foundation& on, LinkBundle& links);

  Dispatcher dispatcher;
  ManageWebhooks manage;
};

}  // namespace linnet
