#include "backends/region/remote_writer.hpp"

namespace linnet::region {

Future<Result<IdBlock>> RemoteWriter::lease_ids(std::uint64_t count) {
  return home_.call<IdBlock>({.lease_ids = count});
}

Future<Result<Outcomes>> RemoteWriter::create(CreateBatch batch) {
  const std::size_t count = batch.items.size();
  const Call call{.create = std::move(batch)};
  CO_TRY_ASSIGN(auto items, co_await home_.call<std::vector<ItemOutcome>>(call));
  if (items.size() != count) co_return unavailable("The home region's answer cannot be read.");
  Outcomes outcomes(count);
  for (std::size_t i = 0; i < count; ++i) outcomes[i] = std::move(items[i].created);
  co_return outcomes;
}

Future<Result<std::optional<Link>>> RemoteWriter::edit(LinkKey key, Actor actor, Edit edit) {
  constexpr int most_attempts = 20;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    std::vector<LinkKey> keys{key};
    CO_TRY_ASSIGN(const Links found, co_await reader_.find(std::move(keys)));
    const std::optional<Link>& before = found.front();
    if (!before) co_return std::nullopt;
    CO_TRY_ASSIGN(Link after, edit(*before));
    if (after == *before) co_return before;
    const bool sets_clicks_spent = after.clicks_spent != before->clicks_spent;
    const Call call{.replace = Replacement{key, actor, std::move(after), sets_clicks_spent}};
    auto stored = co_await home_.call<std::optional<Link>>(call);
    if (stored || stored.error().code != ErrorCode::conflict) co_return stored;
  }
  co_return unavailable("Others keep changing this link. Try again shortly.");
}

Future<Result<std::optional<Spending>>> RemoteWriter::spend_click(ClickRequest request) {
  return home_.call<std::optional<Spending>>({.spend_click = std::move(request)});
}

}  // namespace linnet::region
