#include "backends/region/remote_writer.hpp"

namespace linnet::region {

Future<Result<IdBlock>> RemoteWriter::lease_ids(std::uint64_t count) {
  return line_.call<IdBlock>(Call::lease_ids, count);
}

Future<Result<std::vector<std::optional<Created>>>> RemoteWriter::create(CreateBatch batch) {
  return line_.call<std::vector<std::optional<Created>>>(Call::create, batch);
}

Future<Result<std::optional<Link>>> RemoteWriter::edit(LinkKey key, Actor actor, Edit edit) {
  constexpr int most_attempts = 20;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    std::vector<LinkKey> keys{key};
    const Result<Links> found = co_await find(std::move(keys));
    if (!found) co_return found.error();
    const std::optional<Link>& before = found->front();
    if (!before) co_return std::nullopt;
    Result<Link> after = edit(*before);
    if (!after) co_return after.error();
    if (*after == *before) co_return before;
    const bool sets_clicks_spent = after->clicks_spent != before->clicks_spent;
    const Replacement replacement{key, actor, std::move(*after), sets_clicks_spent};
    auto stored = co_await line_.call<std::optional<Link>>(Call::replace, replacement);
    if (stored || stored.error().code != ErrorCode::conflict) co_return stored;
  }
  co_return unavailable("Others keep changing this link. Try again shortly.");
}

Future<Result<std::optional<Spending>>> RemoteWriter::spend_click(ClickRequest request) {
  return line_.call<std::optional<Spending>>(Call::spend_click, request);
}

}  // namespace linnet::region
