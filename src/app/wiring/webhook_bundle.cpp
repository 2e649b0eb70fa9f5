#include "app/wiring/webhook_bundle.hpp"

#include "api/native/webhook_parts.hpp"

namespace linnet {
namespace {

WebhookParts webhook_parts(const Foundation& on, FindLinks& links) {
  WebhookParts parts =
      api::make_webhook_parts(on.accounts, links, on.base_url.url(), on.settings.webhooks_may_be_private);
  parts.is_leader = on.backends.leadership();
  return parts;
}

}  // namespace

WebhookBundle::WebhookBundle(const Foundation& on, LinkBundle& links)
    : dispatcher(on.accounts, on.links(), *on.backends.stores.deliveries, webhook_parts(on, links.find),
                 on.clock, on.log, on.metrics),
      manage(on.accounts, *on.backends.stores.deliveries, on.settings.webhooks_may_be_private) {}

}  // namespace linnet
