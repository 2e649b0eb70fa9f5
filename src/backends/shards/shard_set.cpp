#include "backends/shards/shard_set.hpp"

#include "backends/postgres/client/pool.hpp"

namespace linnet::postgres {
namespace {

Result<std::vector<Registration>> list_registrations(Connection& connection) {
  return read_registrations(connection);
}

Future<Result<SlotMap>> ask_for_map(Shard& shard) {
  return shard.database().read([identity = shard.identity()](Connection& connection) {
    return SlotsQuery(connection, identity).read();
  });
}

Future<Result<SlotMap>> tell_map(const std::shared_ptr<const SlotMap>& map, Shard& shard) {
  return shard.database().write([map, identity = shard.identity()](Connection& connection) {
    return teach(connection, identity, *map);
  });
}

}  // namespace

ShardSet::ShardSet(StoreOptions options, std::unique_ptr<sql::Database> home_database,
                   const CodeScheme& scheme, ShardIdentity identity, const Log& log, Metrics& metrics)
    : options_(std::move(options)),
      scheme_(scheme),
      identity_(identity),
      log_(log),
      metrics_(metrics),
      thread_("shards", 1) {
  open(home, std::move(home_database), options_.replica_urls, FeedMark{});
}

void ShardSet::open(ShardNumber number, std::unique_ptr<sql::Database> database,
                    const std::vector<std::string>& replica_urls, FeedMark first_mark) {
  Databases replicas;
  StoreOptions its = options_;
  for (const std::string& url : replica_urls) {
    its.url = url;
    replicas.push_back(make_pool(Purpose::replica, its, log_, metrics_, number));
  }
  const auto table =
      std::make_shared<LinkTable>(scheme_, options_.feed_length, identity_.sibling(number), known_);
  owned_.push_back(
      std::make_unique<Shard>(std::move(database), std::move(replicas), table, first_mark, log_));
  opened_.at(static_cast<std::size_t>(number)) = owned_.back().get();
}

Result<> ShardSet::open(const Registration& registration) {
  const Result<ShardUrls> urls = registration.urls(options_.shards);
  if (!urls) {
    if (unknown_shard_lines_.admit()) log_.error("{}", urls.error().message);
    return unavailable("{}", urls.error().message);
  }
  if (registration.place >= options_.shards.size())
    log_.warning(
        "store.shard_urls lacks {}, so it is reached at the URL that it was added with, and has no replicas "
        "here. Add it before this node starts again.",
        name_of(registration.number));
  StoreOptions its = options_;
  its.url = urls->primary;
  open(registration.number, make_pool(Purpose::links, its, log_, metrics_, registration.number),
       urls->replicas, FeedMark{registration.first_position});
  return Done{};
}

std::vector<Shard*> ShardSet::all() const {
  std::vector<Shard*> shards;
  for (Shard* const shard : opened_) {
    if (shard == nullptr) break;
    shards.push_back(shard);
  }
  return shards;
}

bool ShardSet::knows_every_holder() const { return at(map()->holders().back()) != nullptr; }

Future<Done> ShardSet::find_footing() {
  if (Executor::current() == nullptr) co_await MoveTo(thread_);
  co_return Done{};
}

Future<Result<>> ShardSet::refresh_map() {
  co_await MoveTo(thread_);
  co_return co_await refreshing_.run();
}

Future<Result<>> ShardSet::refresh_until_complete() {
  CO_TRY(co_await refresh_map_once());
  // A shard may have been added between the reads.
  if (!knows_every_holder()) CO_TRY(co_await refresh_map_once());
  co_return Done{};
}

Future<Result<>> ShardSet::refresh_map_once() {
  const auto registered = co_await at_home().database().read(list_registrations);
  for (const Registration& one : registered.value_or(std::vector<Registration>())) {
    if (at(one.number) == nullptr && !open(one)) break;
  }
  const std::vector<Shard*> shards = all();
  const Work<SlotMap> ask = ask_for_map;
  const std::vector<Result<SlotMap>> maps = co_await on_each(shards, ask);
  for (const Result<SlotMap>& own : maps) {
    if (own) known_->learn(*own);
  }
  const std::shared_ptr<const SlotMap> best = map();
  std::vector<Shard*> behind;
  for (std::size_t i = 0; i < shards.size(); ++i) {
    const ShardNumber number = shards[i]->number();
    if (maps[i] && maps[i]->mask_of(number) != best->mask_of(number)) behind.push_back(shards[i]);
  }
  const Work<SlotMap> tell = std::bind_front(tell_map, best);
  co_await on_each(behind, tell);
  CO_TRY(registered);
  co_return maps.front() ? Result<>() : maps.front().error();
}

}  // namespace linnet::postgres
