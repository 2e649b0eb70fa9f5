#include "backends/shards/stores.hpp"

#include "backends/postgres/client/pool.hpp"
#include "backends/postgres/schema.hpp"
#include "backends/shards/audit_relay.hpp"
#include "backends/shards/enrolment.hpp"
#include "backends/shards/reshard.hpp"
#include "backends/shards/sharded_store.hpp"
#include "backends/sql/links/code_scheme.hpp"

namespace linnet::postgres {
namespace {

struct HomeState {
  ShardIdentity identity;
  /// No node has ever drawn an id.
  bool is_unused;
  std::vector<Registration> registrations;
  bool is_resharding;
};

Result<HomeState> read_home(Connection& connection) {
  HomeState state{read_identity(connection), connection.single<int>("SELECT next_id = 1 FROM store") == 1,
                  read_registrations(connection),
                  connection.single<bool>("SELECT resharder IS NOT NULL FROM shard") == true};
  if (state.identity.number() != home) return not_the_home(state.identity.number());
  return state;
}

/// A store that nothing has been written to needs no command for that.
bool should_spread(const StoreOptions& options, const HomeState& state) {
  return state.is_unused && !options.shards.empty() &&
         (state.is_resharding || state.registrations.size() < options.shards.size());
}

Result<> spread_unused(const StoreOptions& options) {
  const auto outcome = reshard(options, [](auto...) {});
  return outcome ? Result<>() : outcome.error();
}

/// A shard that has yet to be checked and migrated.
struct UncheckedShard {
  std::string url;
  ShardIdentity identity;
  std::size_t place;

  [[nodiscard]] Result<> check(const Log& log) const {
    const Result<> checked = require_identity(url, identity, place);
    return checked ? migrate(url, sql::log_progress(log)) : checked;
  }
};

/// A shard that is down keeps no node from serving the others. Gives those that are.
Result<std::vector<UncheckedShard>> check_shards(const StoreOptions& options, const HomeState& state,
                                                 const Log& log) {
  if (options.shards.size() > state.registrations.size())
    log.warning(
        "store.shard_urls names {} databases, of which {} are in use. Run \"linnet reshard\" to add the "
        "rest.",
        options.shards.size(), state.registrations.size());
  std::vector<UncheckedShard> down;
  for (const Registration& shard : state.registrations) {
    if (shard.number == home && shard.place >= options.shards.size()) continue;
    TRY_ASSIGN(const ShardUrls urls, shard.urls(options.shards));
    const UncheckedShard unchecked{urls.primary, state.identity.sibling(shard.number), shard.place};
    const Result<> checked = unchecked.check(log);
    if (checked) continue;
    if (checked.error().code != ErrorCode::unavailable) return checked.error();
    log.warning("The links of {} are out of reach. {}", name_of(shard.number), checked.error().message);
    down.push_back(unchecked);
  }
  return down;
}

/// A shard takes no write until it has this version's tables.
std::unique_ptr<Periodic> check_when_back(std::vector<UncheckedShard> shards, const Log& log) {
  if (shards.empty()) return nullptr;
  return std::make_unique<Periodic>("late-shards", Seconds(1), [&log, shards = std::move(shards)]() mutable {
    std::erase_if(shards, [&](const UncheckedShard& shard) {
      const Result<> checked = shard.check(log);
      if (!checked && checked.error().code == ErrorCode::unavailable) return false;
      if (!checked) log.error("{}", checked.error().message);
      return true;
    });
    return ready<Result<bool>>(false);
  });
}

}  // namespace

Result<SharedStores> open_main_stores(const StoreOptions& options, const std::optional<CodeFormat>& format,
                                      const Log& log, Metrics& metrics) {
  TRY(migrate(options.url, sql::log_progress(log)));
  auto database = make_pool(Purpose::links, options, log, metrics);
  TRY_ASSIGN(const auto scheme, sql::settle_scheme(*database, format));
  // If an epoch is due, it starts before anything is read.
  TRY_ASSIGN(const HomeState state, database->write(read_home).wait());
  Result<std::vector<UncheckedShard>> down;
  if (!should_spread(options, state)) {
    down = check_shards(options, state, log);
  } else if (const Result<> spread = spread_unused(options); !spread) {
    return spread.error();
  }
  TRY(down);

  sql::Database& shared = *database;
  auto owned = std::make_unique<ShardSet>(options, std::move(database), scheme, state.identity, log, metrics);
  ShardSet& shards = *owned;
  TRY(shards.refresh_map().wait());
  SharedStores stores{{std::make_unique<ShardedStore>(std::move(owned)), make_ordered_accounts(shards),
                       make_delivery_queue(shared), make_moderation_store(shared),
                       make_certificate_store(shared)}};
  std::size_t replicas = options.replica_urls.size();
  for (const ShardUrls& shard : options.shards) replicas = std::max(replicas, shard.replicas.size());
  for (std::size_t i = 0; i < replicas; ++i)
    stores.replicas.push_back(std::make_unique<ShardReplicas>(shards, i));
  stores.start_upkeep = [&shards, &log, late = std::move(*down)](std::function<bool()> is_leader) {
    std::vector<std::unique_ptr<Periodic>> jobs;
    jobs.push_back(std::make_unique<Periodic>(
        "audit-relay", Milliseconds(200),
        Periodic::only_while(std::move(is_leader), [&shards] { return relay_audit(shards); })));
    jobs.push_back(check_when_back(late, log));
    return jobs;
  };
  return stores;
}

}  // namespace linnet::postgres
