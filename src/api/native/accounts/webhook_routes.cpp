#include "api/native/accounts/account_calls.hpp"
#include "api/native/accounts/account_routes.hpp"
#include "webhooks/webhook_rules.hpp"

namespace linnet::api {
namespace {

JsonWriter& write_webhook(JsonWriter& out, const Webhook& webhook, const ApiCall& /*call*/) {
  return begin_record(out, webhook).name("url").string(webhook.url).name("events").strings(webhook.events);
}

Reply list_webhooks(const ApiCall& call) {
  return list_records(call, call.directory->owned_by<Webhook>(call.caller.workspace), write_webhook);
}

Reply create_webhook(bool allows_private, Revision& revision, const ApiCall& call, const Json& body) {
  Fields fields(body, {"url", "events"});
  const std::string url = fields.text("url").value_or("");
  auto events = fields.texts("events");
  if (!fields.outcome()) return fields.outcome().error();
  const auto webhook = create_webhook(revision, url, std::move(events), allows_private);
  if (!webhook) return webhook.error();
  JsonWriter out;
  return json_response(
      201, write_webhook(out, *webhook, call).name("secret").string(webhook->secret).end_object().take());
}

Answer show_webhook(DeliveryQueue* queue, const ApiCall& call) {
  const auto webhook = named_record<Webhook>(*call.directory, call);
  if (!webhook) co_return webhook.error();
  const Result<QueueState> state = co_await queue->state((*webhook)->id);
  if (!state) co_return state.error();
  const Delivery first = state->first.value_or(Delivery());
  JsonWriter out;
  write_webhook(out, **webhook, call)
      .name("waiting")
      .count(state->length)
      .name("failed_attempts")
      .number(first.attempts);
  out.name("last_error")
      .string_or_null(first.last_error)
      .name("retry_at")
      .time(first.attempts > 0 ? first.due_at : Instant::max());
  co_return json_response(200, out.end_object().take());
}

}  // namespace

void add_webhook_routes(Routes& routes, Accounts& accounts, DeliveryQueue& queue, bool allows_private) {
  routes.add("GET", "/api/v1/webhooks", showing(Right::manage, {"limit", "cursor"}, list_webhooks));
  routes.add("POST", "/api/v1/webhooks",
             changing(Right::manage, accounts, std::bind_front(create_webhook, allows_private)));
  routes.add("GET", "/api/v1/webhooks/{id}", {Right::manage, {}, std::bind_front(show_webhook, &queue)});
  routes.add("DELETE", "/api/v1/webhooks/{id}", changing(Right::manage, accounts, remove_named<Webhook>));
}

}  // namespace linnet::api
