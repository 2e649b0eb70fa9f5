#include "usecases/accounts/manage_webhooks.hpp"

#include "usecases/accounts/revising.hpp"
#include "webhooks/store/delivery_queue.hpp"
#include "webhooks/webhook_rules.hpp"

namespace linnet {

Result<std::vector<const Webhook*>> ManageWebhooks::list(const CallContext& call) {
  TRY(call.require(Right::manage));
  return call.directory->owned_by<Webhook>(call.caller.workspace);
}

Future<Result<WebhookState>> ManageWebhooks::find(const CallContext& call, std::string id) {
  CO_TRY(call.require(Right::manage));
  CO_TRY_ASSIGN(const Webhook* const webhook, own_record<Webhook>(*call.directory, call.caller, id));
  CO_TRY_ASSIGN(QueueState queue, co_await queue_.state(webhook->id));
  co_return WebhookState{*webhook, std::move(queue)};
}

Future<Result<Webhook>> ManageWebhooks::add(const CallContext& call, std::string url,
                                            std::optional<std::vector<std::string>> events) {
  return revise<Webhook>(accounts_, call, Right::manage,
                         [this, url = std::move(url), events = std::move(events)](Revision& revision) {
                           return create_webhook(revision, url, events, allows_private_);
                         });
}

Future<Result<>> ManageWebhooks::remove(const CallContext& call, std::string id) {
  return remove_own_record<Webhook>(accounts_, call, Right::manage, std::move(id));
}

}  // namespace linnet
