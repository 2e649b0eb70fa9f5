// How the links in Redis are kept current.
//
// Any node may "fill", which is to store a link that it has read. The leader follows the change feed, evicts
// each edited link, and records how far it has come in the State, under one key in Redis. A reader reports
// that position with the links, so that LinkTiers can refuse any that a later edit has overtaken. An eviction
// stays in Redis for a while and keeps older versions out, so a slow fill cannot undo it.
//
// Every entry carries a generation, and only those of the State's generation count. Whenever evictions may
// have been lost, a node starts a new generation, which voids all entries at once. That is after a restart or
// a fail-over of Redis, a gap in the feed, or a feed that has gone back. The State changes only by
// compare-and-swap, so nodes that race agree on one generation.

#include "backends/redis/redis_cache.hpp"

#include "backends/redis/entries.hpp"
#include "base/async/breaker.hpp"
#include "base/async/periodic.hpp"
#include "base/text/text.hpp"

namespace linnet::redis {
namespace {

using Steady = std::chrono::steady_clock;

/// The record in Redis that says which entries are valid: those of `generation`, which have had every
/// eviction from `first` to `position` in the feed.
struct State {
  Generation generation{};
  FeedPosition first;
  FeedPosition position;
  /// The fingerprint from Client::survey when the generation began. If the servers now have another, the
  /// entries are void.
  std::string servers;

  static State parse(std::string_view text) {
    const std::vector<std::string_view> words = split(text, ' ');
    if (words.size() != 4) return {};
    const auto read = [&](std::size_t i) { return FeedPosition::parse(words[i]).value_or(FeedPosition()); };
    return {Generation{parse_integer<std::uint64_t>(words[0]).value_or(0)}, read(1), read(2),
            std::string(words[3])};
  }

  [[nodiscard]] std::string text() const {
    return fmt::format("{} {} {} {}", static_cast<std::uint64_t>(generation), first.text(), position.text(),
                       servers);
  }
};

constexpr std::string_view swap_if_unchanged = R"(
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[2])
return 1)";

constexpr std::string_view take_from_window = R"(
local used = tonumber(redis.call('GET', KEYS[1])) or 0
local granted = math.max(0, math.min(ARGV[1], ARGV[2] - used))
if granted > 0 then redis.call('INCRBY', KEYS[1], granted) end
if redis.call('TTL', KEYS[1]) == -1 then redis.call('EXPIRE', KEYS[1], ARGV[3]) end
return {granted, used + granted, redis.call('TTL', KEYS[1])})";

/// Requests use Redis only while there is a current View. Otherwise they fail at once, and only the periodic
/// upkeep talks to Redis, so no request waits to find out whether it is back.
class RedisCache final : public SharedCache {
 public:
  RedisCache(Url url, TlsContext tls, ChangeFeed& store, const CodeScheme& scheme,
             std::function<bool()> is_leader, const Clock& clock, const Log& log, Metrics& metrics)
      : store_(store),
        scheme_(scheme),
        is_leader_(std::move(is_leader)),
        clock_(clock),
        breaker_("redis", "Redis", log, metrics),
        generations_(metrics.counter("linnet_redis_generations_total",
                                     "Times that this node voided all of Redis's entries.")),
        client_(std::move(url), std::move(tls)),
        thread_("redis-fills", 1) {
    std::ignore = run_on(thread_, [this] { return keep_up(); }).wait().wait();
    upkeep_.emplace("redis-upkeep", Milliseconds(100), [this] { return keep_up(); });
  }

  ~RedisCache() override {
    upkeep_.reset();
    gate_.close();
  }

  Future<Result<CopiedLinks>> find(std::vector<LinkKey> keys) override {
    const std::optional<View> view = current_view();
    if (!view) co_return breaker_.refusal();
    std::vector<std::string> names;
    names.reserve(keys.size());
    for (const LinkKey& key : keys) names.push_back(key_of(key));
    const auto values = co_await client_.get(std::move(names));
    if (!values || client_.era() != view->era) co_return breaker_.refusal();
    CopiedLinks found{view->position};
    for (std::size_t i = 0; i < keys.size(); ++i)
      found.links.push_back(read_entry((*values)[i], keys[i], view->generation));
    co_return found;
  }

  /// Called before the links are read. A link that is read from now on is either new enough, or has its
  /// eviction still to come in this generation. A fill that takes over three seconds is dropped, since what
  /// keeps a stale link out does not stay in Redis for ever.
  Fill start_fill(const FeedPosition& position) override {
    const std::optional<View> view = current_view();
    if (!view || !position.covers(view->least_to_fill)) return nullptr;
    return [this, generation = view->generation,
            deadline = Steady::now() + Seconds(3)](std::vector<Link> links) {
      if (Steady::now() < deadline) fill(std::move(links), generation).detach();
    };
  }

  Future<Result<std::vector<Grant>>> take(std::vector<Charge> charges) override {
    if (!current_view()) co_return breaker_.refusal();
    std::vector<KeyedCommand> commands;
    for (const auto& [counted, limit, wanted] : charges) {
      const std::string key = fmt::format("url:limit:{:016x}", counted);
      commands.push_back({slot_of(key),
                          {"EVAL", std::string(take_from_window), "1", key, std::to_string(wanted),
                           std::to_string(limit.most), std::to_string(limit.window.count())}});
    }
    const Replies replies = co_await client_.run(std::move(commands));
    CO_TRY(replies);
    std::vector<Grant> grants;
    for (const Reply& reply : *replies) {
      if (reply.items.size() != 3) co_return breaker_.refusal();
      grants.push_back({static_cast<std::uint32_t>(reply.items[0].integer),
                        static_cast<std::uint32_t>(reply.items[1].integer), Seconds(reply.items[2].integer)});
    }
    co_return grants;
  }

 private:
  /// What requests need of the State. A view is valid only while the client's era is still `era`.
  struct View {
    std::uint64_t era;
    Generation generation;
    /// The feed position that a node must have reached to fill. An eviction from before it may be gone from
    /// Redis, and so would not keep a stale link out.
    FeedPosition least_to_fill;
    FeedPosition position;
  };

  std::optional<View> current_view() {
    const std::scoped_lock lock(mutex_);
    return view_ && view_->era == client_.era() ? view_ : std::nullopt;
  }

  Future<Done> fill(std::vector<Link> links, Generation generation) {
    const Gate::Pass pass = gate_.enter();
    if (!pass) co_return Done{};
    co_await MoveTo(thread_);
    std::vector<KeyedCommand> commands;
    for (const Link& link : links) {
      const LinkKey key = link.key(scheme_.format.letter_case);
      if (auto command = store_command(key, link, generation, clock_.now()))
        commands.push_back(std::move(*command));
    }
    if (current_view()) std::ignore = co_await client_.run(std::move(commands));
    co_return Done{};
  }

  Future<Result<bool>> keep_up() {
    const Result<State> state = co_await read_state();
    Result<bool> has_more = false;
    if (state) {
      state_ = *state;
      has_more = co_await advance();
    }
    const std::scoped_lock lock(mutex_);
    view_.reset();
    if (state && state_.servers == servers_) {
      FeedPosition least = state_.first;
      least.reach(state_.position.covers(settled_) ? settled_ : state_.position);
      view_ = {surveyed_era_, state_.generation, std::move(least), state_.position};
    }
    if (!state || !has_more) {
      breaker_.trip(state ? has_more.error().message : state.error().message);
    } else if (breaker_.is_open()) {
      breaker_.close();
    }
    co_return has_more;
  }

  Future<Result<>> survey() {
    // The state's key depends on the store's lineage, so that a copy of the store, such as one for staging,
    // has a state of its own.
    const Result<std::string> lineage = co_await store_.lineage();
    if (lineage) {
      const std::string name = digest(*lineage);
      const auto bytes = std::vector<unsigned char>(name.begin(), name.end());
      state_key_ = fmt::format("url:state:{:016x}", siphash(scheme_.key, bytes));
    }
    if (state_key_.empty()) co_return unavailable("the link store has yet to say whose entries count");
    settled_ = std::exchange(settling_, state_.position);
    // A survey counts only if the era stayed the same throughout. It is retried, since the connections that
    // it opens raise the era themselves.
    for (int attempt = 0; attempt < 3; ++attempt) {
      const std::uint64_t era = client_.era();
      CO_TRY_ASSIGN(auto servers, co_await client_.survey());
      if (client_.era() != era) continue;
      surveyed_era_ = era;
      servers_ = std::move(servers);
      next_survey_ = Steady::now() + Seconds(1);
      co_return Done{};
    }
    co_return unavailable("its connections keep closing");
  }

  Future<Result<State>> read_state() {
    for (bool must_survey = client_.era() != surveyed_era_ || Steady::now() >= next_survey_;;
         must_survey = true) {
      Result<> surveyed;
      if (must_survey) surveyed = co_await survey();
      CO_TRY(surveyed);
      std::vector<std::string> keys{state_key_};
      CO_TRY_ASSIGN(auto values, co_await client_.get(std::move(keys)));
      stored_text_ = std::move(values.front());
      State state = State::parse(stored_text_);
      // If the state names other servers, another node may have seen them change first, so the loop surveys
      // again.
      if (must_survey || state.servers == servers_) co_return state;
    }
  }

  /// Starts a generation if one is due, which any node may do, or else on the leader evicts one page of the
  /// feed. Returns true if the feed has more. Only Redis's failures are errors: while the store is down no
  /// link changes, and the entries are needed most.
  Future<Result<bool>> advance() {
    constexpr std::size_t page_size = 2000;
    if (state_.servers != servers_) co_return co_await start_generation();
    if (!is_leader_()) co_return false;
    const Result<FeedPosition> end = co_await store_.feed_end();
    if (!end) co_return false;
    if (!end->may_cover(state_.position)) co_return co_await start_generation();
    if (state_.position.covers(*end)) co_return false;
    const Result<FeedPage> page = co_await store_.read_feed(state_.position, page_size);
    if (!page) co_return false;
    if (page->has_gap) co_return co_await start_generation();

    std::vector<KeyedCommand> evictions;
    for (const Change& change : page->changes) {
      if (change.version > 1) evictions.push_back(evict_command(change, state_.generation));
    }
    CO_TRY(co_await client_.run(std::move(evictions)));
    State next = state_;
    next.position = page->position;
    const Result<bool> swapped = co_await swap_state(std::move(next));
    co_return swapped ? page->has_more : swapped;
  }

  Future<Result<bool>> start_generation() {
    state_.servers.clear();
    const Result<FeedPosition> end = co_await store_.feed_end();
    if (!end) co_return false;
    const auto now =
        static_cast<std::uint64_t>(clock_.now().time_since_epoch().count()) * 1000 + random_number() % 1000;
    State next{Generation{std::max(now, static_cast<std::uint64_t>(state_.generation) + 1)}, *end, *end,
               servers_};
    CO_TRY_ASSIGN(const bool swapped, co_await swap_state(std::move(next)));
    generations_.add(swapped ? 1 : 0);
    co_return false;
  }

  /// Replaces the State in Redis by compare-and-swap. Returns false if another node changed it first, or the
  /// era has changed.
  Future<Result<bool>> swap_state(State next) {
    if (client_.era() != surveyed_era_) co_return false;
    std::vector<KeyedCommand> swap{
        {slot_of(state_key_),
         {"EVAL", std::string(swap_if_unchanged), "1", state_key_, stored_text_, next.text()}}};
    const Replies replies = co_await client_.run(std::move(swap));
    CO_TRY(replies);
    if (replies->front().integer == 1) state_ = std::move(next);
    co_return replies->front().integer == 1;
  }

  ChangeFeed& store_;
  CodeScheme scheme_;
  std::function<bool()> is_leader_;
  const Clock& clock_;
  Breaker breaker_;
  Meter& generations_;
  std::mutex mutex_;
  std::optional<View> view_;

  // Only `keep_up` and what it calls use the members from here to `next_survey_`.
  std::string state_key_;
  State state_;
  /// The State's position at the last survey, and at the survey before that.
  FeedPosition settling_;
  FeedPosition settled_;
  std::string stored_text_;
  std::string servers_;
  std::uint64_t surveyed_era_ = 0;
  Steady::time_point next_survey_;

  Gate gate_;
  Client client_;
  ThreadPool thread_;
  std::optional<Periodic> upkeep_;
};

}  // namespace

Result<std::unique_ptr<SharedCache>> open_cache(const CacheOptions& options, ChangeFeed& store,
                                                const CodeScheme& scheme, std::function<bool()> is_leader,
                                                const Clock& clock, const Log& log, Metrics& metrics) {
  TRY_ASSIGN(TlsContext tls, options.url.has_tls ? make_tls_context(options.ca_file) : TlsContext());
  return std::make_unique<RedisCache>(options.url, std::move(tls), store, scheme, std::move(is_leader), clock,
                                      log, metrics);
}

}  // namespace linnet::redis
