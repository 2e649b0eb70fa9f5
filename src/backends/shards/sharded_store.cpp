#include "backends/shards/sharded_store.hpp"

#include "backends/shards/audit_relay.hpp"
#include "backends/shards/claims.hpp"
#include "backends/shards/spread_create.hpp"
#include "base/text/text.hpp"

namespace linnet::postgres {
namespace {

template <class T>
using Work = ShardSet::Work<T>;

constexpr LinkId last_id{std::numeric_limits<std::int64_t>::max()};

template <class T>
Result<std::vector<T>> joined(std::vector<Result<std::vector<T>>> parts) {
  std::vector<T> all;
  for (Result<std::vector<T>>& part : parts) {
    TRY(part);
    std::ranges::move(*part, std::back_inserter(all));
  }
  return all;
}

}  // namespace

Future<Result<Outcomes>> ShardedStore::create(CreateBatch batch) {
  const auto shared = std::make_shared<CreateBatch>(std::move(batch));
  if (*shards_->map() == SlotMap()) {
    const Work<Outcomes> whole = [&](Shard& shard) { return shard.create(shared, sql::Claiming::with_link); };
    std::vector<Shard*> only{&shards_->at_home()};
    auto outcomes = co_await shards_->on_each(std::move(only), whole);
    if (outcomes.front() || !is_misrouted(outcomes.front().error())) co_return std::move(outcomes.front());
  }
  co_return co_await create_across(*shards_, std::move(*shared));
}

Future<Result<Links>> ShardedStore::find(std::vector<LinkKey> keys) {
  const ShardSet::GroupWork<std::optional<Link>> ask = [&](Shard& shard,
                                                           const std::vector<std::size_t>& places) {
    return shard.find(items_at(keys, places));
  };
  std::vector<Slot> slots(keys.size());
  std::ranges::transform(keys, slots.begin(), slot_of);
  co_return all_of(co_await shards_->on_holders_of(std::move(slots), ask));
}

Future<Result<ClaimOutcomes>> ShardedStore::holders(std::vector<ClaimKey> keys, Instant now) {
  co_return all_of(co_await holders_across(*shards_, std::move(keys), now));
}

Future<Result<ClaimOutcomes>> ShardedStore::claim(std::vector<ClaimRequest> requests, Instant now) {
  co_return all_of(co_await claim_across(*shards_, std::move(requests), now));
}

/// A shard that is down matters only if some link is not found elsewhere.
Future<Result<Links>> ShardedStore::find_by_id(std::vector<LinkId> ids) {
  const Work<Links> ask = [&](Shard& shard) { return shard.find_by_id(ids); };
  std::vector<Result<Links>> answers = co_await shards_->on_holders(ask);
  const auto failed = std::ranges::find(answers, false, &Result<Links>::has_value);
  Links links(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    for (Result<Links>& answer : answers) {
      if (answer && (*answer)[i]) links[i] = std::move((*answer)[i]);
    }
    if (!links[i] && ids[i] != LinkId{} && failed != answers.end()) co_return failed->error();
  }
  co_return links;
}

Future<Result<std::optional<Link>>> ShardedStore::edit(LinkKey key, Actor actor, Edit edit) {
  return shards_->on_holder<std::optional<Link>>(slot_of(key),
                                                 [=](Shard& shard) { return shard.edit(key, actor, edit); });
}

Future<Result<std::optional<Spending>>> ShardedStore::spend_click(ClickRequest request) {
  return shards_->on_holder<std::optional<Spending>>(
      slot_of(request.key), [=](Shard& shard) { return shard.spend_click(request); });
}

/// A step ends where the slowest shard's did. What the others erased past that, they meet again.
Future<Result<ErasureStep>> ShardedStore::erase(ErasureQuery query, Actor actor) {
  const Work<ErasureStep> step_on = [&](Shard& shard) { return shard.erase(query, actor); };
  auto steps = all_of(co_await shards_->on_holders(step_on));
  CO_TRY(steps);
  ErasureStep step;
  for (ErasureStep& one : *steps) {
    if (one.past) step.past = std::min(*one.past, step.past.value_or(last_id));
    std::ranges::move(one.links, std::back_inserter(step.links));
  }
  std::erase_if(step.links, [&](const Link& link) { return link.id > step.past.value_or(last_id); });
  std::ranges::sort(step.links, {}, &Link::id);
  if (step.past) co_return step;
  CO_TRY(co_await shards_->refresh_map());
  if (shards_->all().size() == 1) co_return step;

  // The last step, which clears what is recorded besides links, comes after the audit log has heard of them
  // all.
  CO_TRY(co_await relay_all_audit(*shards_));
  query.past = last_id;
  steps = all_of(co_await shards_->on_each(shards_->all(), step_on));
  if (!steps)
    co_return unavailable("A shard could not finish the erasure. Repeat it. {}", steps.error().message);
  co_return step;
}

Future<Result<std::size_t>> ShardedStore::archive(Instant expired_before) {
  const Work<std::size_t> work = [&](Shard& shard) { return shard.archive(expired_before); };
  const std::vector<Result<std::size_t>> counts = co_await shards_->on_each(shards_->all(), work);
  std::size_t sum = 0;
  for (const Result<std::size_t>& count : counts) sum += count.value_or(0);
  co_return sum > 0 ? sum : counts.front();
}

Future<Result<std::vector<AuditEntry>>> ShardedStore::audit(AuditQuery query) {
  // Whoever looks at the newest entries expects their own last change there.
  if (query.past == 0) co_await relay_recent_audit(*shards_);
  co_return co_await shards_->at_home().audit(query);
}

Future<Result<std::vector<Link>>> ShardedStore::by_age(AgeQuery query) {
  const Work<std::vector<Link>> ask = [&](Shard& shard) { return shard.by_age(query); };
  CO_TRY_ASSIGN(auto parts, all_of(co_await shards_->on_holders(ask)));
  if (parts.size() == 1) co_return std::move(parts.front());
  std::vector<Link*> all;
  for (std::vector<Link>& part : parts) {
    for (Link& link : part) all.push_back(&link);
  }
  std::ranges::sort(all, {}, [](const Link* link) { return AgePlace::of(*link); });
  if (query.is_descending) std::ranges::reverse(all);
  std::vector<Link> links;
  for (Link* const link : std::span(all).first(std::min(all.size(), query.limit)))
    links.push_back(std::move(*link));
  co_return links;
}

/// The shards are read before the home database, so an entry that goes home meanwhile is met in one or the
/// other.
Future<Result<LinkChanges>> ShardedStore::changes_in(WorkspaceId workspace, std::optional<AuditMark> after) {
  std::vector<Shard*> others = shards_->all();
  others.erase(others.begin());
  const Work<LinkChanges> ask = [&](Shard& shard) { return shard.waiting_changes(workspace); };
  CO_TRY_ASSIGN(const auto waiting, all_of(co_await shards_->on_each(std::move(others), ask)));
  CO_TRY_ASSIGN(LinkChanges changes, co_await shards_->at_home().changes_in(workspace, after));
  if (!after || changes.has_more) co_return changes;
  for (const LinkChanges& one : waiting)
    changes.links.insert(changes.links.end(), one.links.begin(), one.links.end());
  co_return changes;
}

Future<Result<std::vector<Link>>> ShardedStore::links_after(LinkId past, std::size_t limit) {
  const Work<std::vector<Link>> ask = [&](Shard& shard) { return shard.links_after(past, limit); };
  CO_TRY_ASSIGN(auto links, joined(co_await shards_->on_holders(ask)));
  std::ranges::sort(links, {}, &Link::id);
  if (links.size() > limit) links.erase(links.begin() + static_cast<std::ptrdiff_t>(limit), links.end());
  co_return links;
}

/// Shard by shard, the way that slots move, with the rows that each does not hold. So a link that leaves one
/// before it is met is met on a later one. A cursor is a shard's number, a colon and its own cursor.
Future<Result<Page<LinkKey>>> ShardedStore::scan_keys(std::string cursor, std::size_t limit) {
  const std::size_t colon = cursor.find(':');
  const auto number =
      parse_integer<std::uint8_t>(cursor.empty() ? "0" : cursor.substr(0, colon)).value_or(255);
  Shard* const shard = shards_->at(ShardNumber{number});
  if (shard == nullptr) co_return bad_cursor(cursor);
  CO_TRY_ASSIGN(auto page, co_await shard->scan_keys(cursor.substr(colon + 1), limit));
  if (!page.next_cursor.empty()) {
    page.next_cursor = fmt::format("{}:{}", number, page.next_cursor);
    co_return page;
  }
  CO_TRY(co_await shards_->refresh_map());
  if (shards_->all().size() > number + 1U) page.next_cursor = fmt::format("{}:", number + 1);
  co_return page;
}

/// The mark of a shard that is down is left unknown.
Future<Result<FeedPosition>> ShardedStore::feed_end() {
  const Work<FeedPosition> ask = &Shard::feed_end;
  const std::vector<Result<FeedPosition>> ends = co_await shards_->on_each(shards_->all(), ask);
  if (!ends.front()) co_return ends.front();
  FeedPosition end;
  for (std::size_t i = 0; i < ends.size(); ++i) end.set(i, ends[i].value_or(FeedPosition()).mark());
  co_return end;
}

Future<Result<FeedPage>> ShardedStore::read_feed(FeedPosition after, std::size_t limit) {
  const Work<FeedPage> ask = [&](Shard& shard) {
    return shard.read_feed(FeedPosition(after.mark(static_cast<std::size_t>(shard.number()))), limit);
  };
  std::vector<Result<FeedPage>> pages = co_await shards_->on_each(shards_->all(), ask);
  if (std::ranges::none_of(pages, &Result<FeedPage>::has_value)) co_return pages.front();
  FeedPage merged{.position = after};
  for (std::size_t i = 0; i < pages.size(); ++i) {
    if (!pages[i]) {
      merged.lacks = std::max(merged.lacks, i == 0 ? FeedLack::accounts : FeedLack::links);
      continue;
    }
    FeedPage& page = *pages[i];
    std::ranges::move(page.changes, std::back_inserter(merged.changes));
    merged.position.set(i, page.position.mark());
    merged.has_more = merged.has_more || page.has_more;
    merged.has_gap = merged.has_gap || page.has_gap;
    if (i == 0) merged.accounts_version = page.accounts_version;
  }
  // Slots have gone to a shard whose feed was not among these.
  if (static_cast<std::size_t>(shards_->map()->holders().back()) >= pages.size()) {
    std::ignore = co_await shards_->refresh_map();
    if (shards_->knows_every_holder()) {
      merged.has_more = true;
    } else {
      merged.lacks = std::max(merged.lacks, FeedLack::links);
    }
  }
  co_return merged;
}

/// A replica that is behind on a move fails, and the primary is asked.
Future<Result<CopiedLinks>> ShardReplicas::find(std::vector<LinkKey> keys) {
  const std::shared_ptr<const SlotMap> map = shards_.map();
  std::map<ShardNumber, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < keys.size(); ++i) groups[(*map)[slot_of(keys[i])]].push_back(i);
  std::vector<Shard*> shards;
  shards.reserve(groups.size());
  for (const auto& group : groups) shards.push_back(shards_.at(group.first));
  const Work<CopiedLinks> ask = [&](Shard& shard) {
    return shard.find_on_replica(replica_, items_at(keys, groups.at(shard.number())));
  };
  CO_TRY_ASSIGN(auto parts, all_of(co_await shards_.on_each(std::move(shards), ask)));

  // The other shards' feeds say nothing of these links.
  CopiedLinks copied{FeedPosition::newest(), Links(keys.size())};
  auto part = parts.begin();
  for (const auto& [number, places] : groups) {
    copied.position.set(static_cast<std::size_t>(number), part->position.mark());
    for (std::size_t i = 0; i < places.size(); ++i) copied.links[places[i]] = std::move(part->links[i]);
    ++part;
  }
  co_return copied;
}

Future<Result<FeedPosition>> ShardReplicas::position() {
  FeedPosition position = FeedPosition::newest();
  for (Shard* const shard : shards_.all()) {
    if (!shard->has_replicas()) continue;
    CO_TRY_ASSIGN(const FeedMark mark, co_await shard->mark_on_replica(replica_));
    position.set(static_cast<std::size_t>(shard->number()), mark);
  }
  co_return position;
}

}  // namespace linnet::postgres
