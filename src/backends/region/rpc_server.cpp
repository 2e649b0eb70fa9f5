#include "backends/region/rpc_server.hpp"

#include "backends/region/wire.hpp"

namespace linnet::region {
namespace {

Error unreadable() {
  return unavailable("The home region cannot read this call. It may run another version.");
}

template <class T>
Future<std::string> written(Future<Result<T>> coming) {
  const Result<T> result = co_await coming;
  co_return Writer::of(result);
}

Future<Result<std::optional<Link>>> replace(LinkStore& links, const Replacement& replacement) {
  return links.edit(replacement.key, replacement.actor, [replacement](const Link& latest) -> Result<Link> {
    Link link = replacement.link;
    if (link.version != latest.version) return Error{ErrorCode::conflict, {}};
    if (!replacement.sets_clicks_spent) link.set_clicks_spent(latest.clicks_spent);
    return link;
  });
}

Future<std::string> answer(LinkStore& links, ClickStore& clicks, Reader in) {
  const auto call = in.get<Call>();
  if (call == Call::lease_ids) {
    if (const auto count = in.get<std::uint32_t>(); in.is_whole()) return written(links.lease_ids(count));
  } else if (call == Call::create) {
    if (auto batch = in.get<CreateBatch>(); in.is_whole()) return written(links.create(std::move(batch)));
  } else if (call == Call::replace) {
    if (const auto replacement = in.get<Replacement>(); in.is_whole())
      return written(replace(links, replacement));
  } else if (call == Call::spend_click) {
    if (auto request = in.get<ClickRequest>(); in.is_whole())
      return written(links.spend_click(std::move(request)));
  } else if (call == Call::fold) {
    if (auto shipment = in.get<Shipment>(); in.is_whole()) return written(clicks.fold(std::move(shipment)));
  }
  return ready(Writer::of(Result<bool>(unreadable())));
}

}  // namespace

Future<Result<std::string>> answer_calls(LinkStore& links, ClickStore& clicks, std::string body) {
  Reader in(body);
  const auto calls = in.get<std::vector<std::string>>();
  if (!in.is_whole()) co_return unreadable();
  std::vector<Future<std::string>> coming;
  coming.reserve(calls.size());
  for (const std::string& call : calls) coming.push_back(answer(links, clicks, Reader(call)));
  std::vector<std::string> answers;
  answers.reserve(coming.size());
  for (const Future<std::string>& one : coming) answers.push_back(co_await one);
  co_return Writer::of(answers);
}

}  // namespace linnet::region
