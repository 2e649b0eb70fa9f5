#include "resolve/resolver.hpp"

#include "links/store/link_reader.hpp"

namespace linnet {
namespace {

constexpr Seconds negative_lifetime{30};
constexpr std::size_t max_negative_entries = 50'000;
/// Past this many different codes waiting for a stalled store, the next is refused at once.
constexpr std::size_t max_loads = 20'000;

constexpr auto first_visit_bounds = std::to_array<std::chrono::microseconds>(
    {Milliseconds(10), Milliseconds(100), Seconds(1), Seconds(10), Seconds(60), Seconds(600), Seconds(3600)});

}  // namespace

Resolver::Reader::Reader(Resolver& resolver)
    : resolver_(resolver),
      reader_(resolver.cache_.epochs().add_reader()),
      hits_(lookup_meter(resolver.metrics_, "memory")) {}

void Resolver::Reader::fetch_expected() {
  const Epochs::Pin pin = resolver_.cache_.epochs().pin(reader_);
  resolver_.cache_.prefetch(expected_);
  expected_.clear();
}

Resolver::Resolver(const ResolverStore& store, const FeedPosition& position, const CacheOptions& options,
                   const Clock& clock, const Log& log, Metrics& metrics, ResolverPeers peers)
    : store_(store.reader),
      peers_(std::move(peers)),
      options_(options),
      clock_(clock),
      metrics_(metrics),
      hits_(lookup_meter(metrics, "memory")),
      filter_hits_(lookup_meter(metrics, "filter")),
      negative_hits_(lookup_meter(metrics, "negative")),
      store_failures_(metrics.counter("linnet_lookup_failures_total",
                                      "Look-ups and refreshes that the store could not answer.")),
      false_positives_(metrics.counter("linnet_filter_false_positives_total",
                                       "Unknown codes that the Bloom filter let through.")),
      first_visits_(
          metrics.histogram("linnet_first_resolve_seconds",
                            "From a link's creation until this node first resolved it, if within an hour.",
                            first_visit_bounds)),
      cached_links_(metrics.gauge("linnet_cache_links", "Links in the memory cache.")),
      cached_bytes_(metrics.gauge("linnet_cache_bytes", "Memory that the cache takes.")),
      cache_(options.memory_bytes),
      filter_(store.catalog, options.filter_bytes, gate_, log, metrics),
      tiers_(store.reader, peers_.copies, position, thread_, gate_, metrics),
      feed_(
          store.feed, position, [this](const FeedPage& page) { return apply(page); },
          options.busy_feed_interval, thread_, gate_, metrics),
      chance_(static_cast<std::uint32_t>(random_number())),
      thread_("resolver", 1) {
  thread_.post([this] { tick(); });
}

Resolver::~Resolver() { gate_.close(); }

Future<Resolver::Answer> Resolver::resolve(std::vector<LinkKey> keys) {
  co_await MoveTo(thread_);
  Answer answer = co_await first_known(keys);
  if (!answer || *answer) co_return answer;

  // The filter, a negative entry or a read that was under way may all be older than a link just created.
  Span waiting("feed.catch_up");
  const Result<FeedLack> lack = co_await feed_.catch_up();
  waiting.end(lack ? "" : Span::failed);
  if (lack) answer = co_await first_known(keys);
  if (!answer || *answer || lack == FeedLack::nothing) co_return answer;

  answer = co_await find_without_feed(keys);
  // If the feed's changes to accounts are missing, the link may be on a domain that this node has yet to hear
  // of, so "unknown" would not be safe to say.
  if (answer && !*answer && lack != FeedLack::links) answer = unavailable("The link store does not answer.");
  if (!answer) store_failures_.add();
  co_return answer;
}

/// Looks for a link while the feed cannot be read: the link's own shard or a replica may still be in reach.
/// The answer is not cached, since this node might not hear of a later edit.
Future<Resolver::Answer> Resolver::find_without_feed(const std::vector<LinkKey>& keys) {
  for (const LinkKey& key : keys) {
    std::vector<LinkKey> one{key};
    CO_TRY_ASSIGN(const auto found,
                  co_await catching(tiers_.find(std::move(one), LinkTiers::Reader::without_feed)));
    if (const std::optional<Link>& link = found.front()) co_return destination_of(*link);
  }
  co_return std::nullopt;
}

Future<Result<Links>> Resolver::find(std::vector<LinkKey> keys) {
  co_await MoveTo(thread_);
  CO_TRY_ASSIGN(const FeedLack lack, co_await feed_.catch_up());
  if (lack != FeedLack::nothing) co_return co_await store_.find(std::move(keys));
  co_return co_await tiers_.find(std::move(keys), LinkTiers::Reader::api);
}

Future<Result<>> Resolver::catch_up() {
  co_await MoveTo(thread_);
  CO_TRY(co_await feed_.catch_up());
  co_return Done{};
}

Future<Done> Resolver::evict(Change change) {
  co_await MoveTo(thread_);
  tiers_.apply(change);
  apply(change);
  co_return Done{};
}

Future<Resolver::Answer> Resolver::first_known(const std::vector<LinkKey>& keys) {
  Answer answer;
  for (const LinkKey& key : keys) {
    Span span("cache.memory");
    const CacheEntry* const entry = cache_.find(key.domain, key.code);
    span.end(entry != nullptr ? "hit" : "miss");
    if (entry != nullptr) {
      note_hit(*entry, clock_.now(), hits_);
      co_return entry->destination().as<std::string>();
    }
    // During an outage, a later key that is cached is a better answer than none.
    if (!answer || is_known_absent(key)) continue;
    Span loading("link.load");
    answer = co_await load(key);
    loading.end(answer ? "" : Span::failed);
    if (answer && *answer) break;
  }
  co_return answer;
}

bool Resolver::is_known_absent(const LinkKey& key) {
  Span filtering = filter_.is_in_use() ? Span("cache.filter") : Span();
  if (filter_.rules_out(key)) {
    filtering.end("absent");
    filter_hits_.add();
    return true;
  }
  filtering.end("maybe");
  const auto negative = absent_until_.find(key);
  if (negative == absent_until_.end() || negative->second <= clock_.now()) return false;
  Span("cache.negative").end("absent");
  negative_hits_.add();
  return true;
}

Future<Resolver::Answer> Resolver::load(const LinkKey& key) {
  if (loads_.size() >= max_loads && !loads_.contains(key)) {
    store_failures_.add();
    return ready<Answer>(unavailable("The link store is not keeping up."));
  }
  const auto [under_way, is_new] = loads_.try_emplace(key);
  auto answer = under_way->second.waiting.emplace_back().future();
  if (is_new) load_for_all(key).detach();
  return answer;
}

Future<Done> Resolver::load_for_all(LinkKey key) {
  const Answer answer = co_await catching(read_and_remember(key));
  if (!answer) store_failures_.add();
  auto finished = loads_.extract(key);
  for (Promise<Answer>& promise : finished.mapped().waiting) promise.set(answer);
  co_return Done{};
}

Future<Resolver::Answer> Resolver::read_and_remember(const LinkKey& key) {
  while (true) {
    const std::uint64_t gaps = feed_gaps_;
    loads_.at(key).least_version = 0;
    std::vector<LinkKey> keys{key};
    CO_TRY_ASSIGN(const auto found, co_await tiers_.find(std::move(keys), LinkTiers::Reader::visitor));
    const std::optional<Link>& link = found.front();
    if (gaps == feed_gaps_ && (link ? link->version : 0) >= loads_.at(key).least_version)
      co_return remember(key, link);
  }
}

Future<Done> Resolver::refresh(LinkKey key) {
  const Gate::Pass pass = gate_.enter();
  if (!pass) co_return Done{};
  co_await MoveTo(thread_);
  // If the read fails, the old entry goes on being served.
  std::ignore = co_await load(key);
  co_return Done{};
}

std::optional<Destination> Resolver::remember(const LinkKey& key, const std::optional<Link>& link) {
  const Instant now = clock_.now();
  if (!link) {
    if (filter_.is_in_use() && !filter_.rules_out(key)) false_positives_.add();
    cache_.erase(key.domain, key.code);
    if (absent_until_.size() >= max_negative_entries) absent_until_.clear();
    absent_until_[key] = now + negative_lifetime;
    return std::nullopt;
  }
  note_first_visit(*link, now);
  // The refresh is due at a random moment in the last quarter of `max_age`, so that links cached together are
  // not read again together.
  const Milliseconds age = options_.max_age;
  const Milliseconds early(std::uniform_int_distribution<std::int64_t>(0, age.count() / 4)(chance_));
  Destination destination = destination_of(*link);
  cache_.insert({key.domain, key.code, destination.as<std::string_view>(), link->version, now + age - early});
  return destination;
}

void Resolver::note_first_visit(const Link& link, Instant now) {
  if (link.version != 1 || link.created_at < started_at_ || now - link.created_at > first_visit_bounds.back())
    return;
  LinkId& seen = young_links_.at(static_cast<std::size_t>(link.id) % young_links_.size());
  if (std::exchange(seen, link.id) != link.id)
    first_visits_.observe(std::max(now - link.created_at, Milliseconds(0)));
}

Future<Result<>> Resolver::apply(const FeedPage& page) {
  tiers_.apply(page);
  if (page.has_gap) {
    ++feed_gaps_;
    cache_.clear();
    absent_until_.clear();
    filter_.reset();
  }
  for (const Change& change : page.changes) apply(change);
  return peers_.reach_accounts ? peers_.reach_accounts(page.accounts_version) : ready(Result<>());
}

void Resolver::apply(const Change& change) {
  const LinkKey& key = change.key;
  filter_.add(key);
  absent_until_.erase(key);
  if (const CacheEntry* const entry = cache_.find(key.domain, key.code);
      entry != nullptr && entry->version() < change.version) {
    cache_.erase(key.domain, key.code);
  }
  if (const auto under_way = loads_.find(key); under_way != loads_.end()) {
    under_way->second.least_version = std::max(under_way->second.least_version, change.version);
  }
}

void Resolver::tick() {
  thread_.post_after(options_.poll_interval, [this] { tick(); });
  if (!std::exchange(is_polling_, true)) {
    feed_.catch_up().then(thread_, [this](const auto&) { is_polling_ = false; });
  }
  feed_.measure_lag();
  tiers_.measure_replicas();
  filter_.keep_building().detach();
  cache_.reclaim();
  cached_links_.set(static_cast<std::int64_t>(cache_.size()));
  cached_bytes_.set(static_cast<std::int64_t>(cache_.bytes()));
}

}  // namespace linnet
