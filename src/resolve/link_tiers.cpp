#include "resolve/link_tiers.hpp"

#include <numeric>

#include "links/store/link_reader.hpp"

namespace linnet {

Meter& lookup_meter(Metrics& metrics, std::string_view layer) {
  return metrics.counter("linnet_lookups_total", "Codes looked up, by the layer that answered.",
                         fmt::format("layer=\"{}\"", layer));
}

LinkTiers::LinkTiers(LinkReader& store, const LinkCopies& copies, const FeedPosition& position,
                     ThreadPool& thread, Gate& gate, Metrics& metrics)
    : store_(store),
      shared_cache_(copies.shared),
      thread_(thread),
      gate_(gate),
      store_answers_(lookup_meter(metrics, "store")),
      stale_answers_(metrics.counter("linnet_stale_copies_total",
                                     "Links from Redis or a replica that were too old to use.")),
      position_(position),
      edits_(position) {
  Meter& shared_answers = lookup_meter(metrics, "redis");
  Meter& replica_answers = lookup_meter(metrics, "replica");
  if (copies.shared != nullptr) shared_ = {copies.shared, Milliseconds(50), &shared_answers};
  for (Replica* const replica : copies.replicas) {
    replicas_.push_back({replica, Milliseconds(100), &replica_answers});
    lags_.emplace_back(*replica, replicas_.size(), gate, metrics);
  }
}

void LinkTiers::measure_replicas() {
  for (ReplicaLag& lag : lags_) lag.measure(position_);
}

void LinkTiers::apply(const FeedPage& page) {
  position_ = page.position;
  if (page.has_gap) edits_.restart(page.position);
  for (const Change& change : page.changes) apply(change);
}

void LinkTiers::apply(const Change& change) {
  if (shared_ || !replicas_.empty()) edits_.add(change, position_);
}

std::vector<LinkKey> LinkTiers::Search::open_keys() const {
  std::vector<LinkKey> wanted;
  wanted.reserve(open.size());
  for (const std::size_t place : open) wanted.push_back(keys[place]);
  return wanted;
}

Future<Result<Links>> LinkTiers::find(std::vector<LinkKey> keys, Reader reader) {
  const std::size_t count = keys.size();
  if (!shared_ && replicas_.empty()) {
    store_answers_.add(static_cast<std::int64_t>(count));
    return store_.find(std::move(keys));
  }
  Search search{std::move(keys), reader, Links(count), std::vector<std::size_t>(count)};
  std::iota(search.open.begin(), search.open.end(), 0);
  return find_through_copies(std::move(search));
}

Future<Result<Links>> LinkTiers::find_through_copies(Search search) {
  if (shared_) co_await try_tier(*shared_, search);
  if (search.open.empty()) co_return std::move(search.links);

  const std::vector<std::size_t> missed = search.open;
  const SharedCache::Fill fill = shared_ ? shared_cache_->start_fill(position_) : nullptr;
  // The replicas take turns. The next is tried only if the last one answered none of the keys.
  for (std::size_t i = 0; i < replicas_.size() && search.open.size() == missed.size(); ++i)
    co_await try_tier(replicas_[turn_++ % replicas_.size()], search);
  if (!search.open.empty()) {
    store_answers_.add(std::ssize(search.open));
    auto found = co_await store_.find(search.open_keys());
    if (!found && search.was_hasty) co_await wait_for_replicas(search);
    if (!found && !search.open.empty()) co_return found.error();
    for (std::size_t i = 0; i < search.open.size(); ++i)
      search.links[search.open[i]] = std::move((*found)[i]);
  }

  std::vector<Link> read;
  for (const std::size_t place : missed) {
    if (const std::optional<Link>& link = search.links[place]; link && fill) read.push_back(*link);
  }
  if (!read.empty()) fill(std::move(read));
  co_return std::move(search.links);
}

Future<Done> LinkTiers::try_tier(Tier& tier, Search& search) {
  const FeedPosition known = position_;
  PromptAnswer answer;
  Span span(tier.copy == shared_cache_ ? "cache.redis" : "cache.replica");
  if (tier.overdue == 0) answer = co_await ask_patiently(tier, search.open_keys());
  if (answer && *answer) {
    take(tier, std::move(**answer), known, search);
    span.end(search.open.empty() ? "hit" : "miss");
  } else {
    span.end(Span::failed);
  }
  if (!answer && tier.copy != shared_cache_) search.was_hasty = true;
  co_return Done{};
}

/// Asks the slow replicas again with no time limit: with the store out of reach, a slow answer is better than
/// none.
Future<Done> LinkTiers::wait_for_replicas(Search& search) {
  for (const Tier& replica : replicas_) {
    if (search.open.empty()) break;
    const FeedPosition known = position_;
    Result<CopiedLinks> copied = co_await replica.copy->find(search.open_keys());
    if (copied) take(replica, std::move(*copied), known, search);
  }
  co_return Done{};
}

void LinkTiers::take(const Tier& tier, CopiedLinks copied, const FeedPosition& known, Search& search) {
  // A replica that has all that this node has heard of may say that there is no such link.
  const bool knows_all =
      tier.copy != shared_cache_ && search.reader != Reader::without_feed && copied.position.covers(known);
  std::vector<std::size_t> still_open;
  for (std::size_t i = 0; i < search.open.size(); ++i) {
    const std::size_t place = search.open[i];
    std::optional<Link>& link = copied.links[i];
    const bool is_fresh = edits_.allows(search.keys[place], link ? link->version : 0, copied.position);
    if (link && !is_fresh) stale_answers_.add();
    if (is_fresh && (link ? search.reader != Reader::api || link->options.max_clicks == 0 : knows_all)) {
      search.links[place] = std::move(link);
      tier.answers->add();
    } else {
      still_open.push_back(place);
    }
  }
  search.open = std::move(still_open);
}

Future<LinkTiers::PromptAnswer> LinkTiers::ask_patiently(Tier& tier, std::vector<LinkKey> keys) {
  Gate::Pass pass = gate_.enter();
  if (!pass) return ready<PromptAnswer>(Result<CopiedLinks>(unavailable("The server is stopping.")));
  const auto waiting = std::make_shared<std::optional<Promise<PromptAnswer>>>();
  auto answer = waiting->emplace().future();
  catching(tier.copy->find(std::move(keys)))
      .then(thread_, [&tier, waiting, pass = std::move(pass)](const auto& found) {
        if (auto& promise = *waiting) {
          promise->set(found.take());
          promise.reset();
        } else {
          --tier.overdue;
        }
      });
  thread_.post_after(tier.patience, [&tier, waiting] {
    if (auto& promise = *waiting) {
      ++tier.overdue;
      promise->set(std::nullopt);
      promise.reset();
    }
  });
  return answer;
}

}  // namespace linnet
