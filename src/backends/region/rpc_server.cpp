#include "backends/region/rpc_server.hpp"

#include "backends/region/wire.hpp"

namespace linnet::region {
namespace {

Error unreadable() {
  return unavailable("The home region cannot read this call. It may run another version.");
}

template <class T>
Future<std::string> reply_with(Future<Result<T>> coming) {
  Result<T> result = co_await coming;
  Reply<T> reply{result.has_value()};
  if (result) {
    reply.value = std::move(*result);
  } else {
    reply.error = result.error();
  }
  co_return proto::encode(reply);
}

Future<Result<std::vector<ItemOutcome>>> create(LinkWriter& links, CreateBatch batch) {
  CO_TRY_ASSIGN(Outcomes outcomes, co_await links.create(std::move(batch)));
  std::vector<ItemOutcome> items(outcomes.size());
  for (std::size_t i = 0; i < items.size(); ++i) items[i].created = std::move(outcomes[i]);
  co_return items;
}

Future<Result<std::optional<Link>>> replace(LinkWriter& links, const Replacement& replacement) {
  return links.edit(replacement.key, replacement.actor, [replacement](const Link& latest) -> Result<Link> {
    Link link = replacement.link;
    if (link.version != latest.version) return Error{ErrorCode::conflict, {}};
    if (!replacement.sets_clicks_spent) link.set_clicks_spent(latest.clicks_spent);
    return link;
  });
}

Future<std::string> answer(LinkWriter& links, ClickStore& clicks, std::string_view message) {
  Call call = proto::decode<Call>(message).value_or(Call());
  if (call.lease_ids) return reply_with(links.lease_ids(*call.lease_ids));
  if (call.create) return reply_with(create(links, std::move(*call.create)));
  if (call.replace) return reply_with(replace(links, *call.replace));
  if (call.spend_click) return reply_with(links.spend_click(std::move(*call.spend_click)));
  if (call.fold) return reply_with(clicks.fold(std::move(*call.fold)));
  return reply_with(ready<Result<bool>>(unreadable()));
}

}  // namespace

Future<Result<std::string>> answer_calls(LinkWriter& links, ClickStore& clicks, std::string body) {
  const std::optional<Bundle> calls = proto::decode<Bundle>(body);
  if (!calls) co_return unreadable();
  std::vector<Future<std::string>> coming;
  coming.reserve(calls->messages.size());
  for (const std::string& call : calls->messages) coming.push_back(answer(links, clicks, call));
  Bundle replies;
  for (const Future<std::string>& one : coming) replies.messages.push_back(co_await one);
  co_return proto::encode(replies);
}

}  // namespace linnet::region
