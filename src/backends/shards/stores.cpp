#include "backends/shards/stores.hpp"

#include "backends/postgres/pool.hpp"
#include "backends/postgres/schema.hpp"
#include "backends/shards/audit_relay.hpp"
#include "backends/shards/enrolment.hpp"
#include "backends/shards/reshard.hpp"
#include "backends/shards/sharded_store.hpp"
#include "backends/sql/code_scheme.hpp"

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

/// A shard that is down keeps no node from serving the others.
Result<> check_shards(const StoreOptions& options, const HomeState& state, const Log& log) {
  if (options.shards.size() > state.registrations.size())
    log.warning(
        "store.shard_urls names {} databases, of which {} are in use. Run \"linnet reshard\" to add the "
        "rest.",
        options.shards.size(), state.registrations.size());
  for (const Registration& shard : state.registrations) {
    const std::string& url =
        shard.place < options.shards.size() ? options.shards[shard.place].primary : shard.url;
    Result<> checked = require_identity(url, state.identity.sibling(shard.number), shard.place);
    if (checked) checked = migrate(url);
    if (checked) continue;
    if (checked.error().code != ErrorCode::unavailable) return checked;
    log.warning("The links of {} are out of reach. {}", name_of(shard.number), checked.error().message);
  }
  return Done{};
}

}  // namespace

Result<SharedStores> open_main_stores(const StoreOptions& options, const std::optional<CodeFormat>& format,
                                      const Log& log, Metrics& metrics) {
  if (const Result<> migrated = migrate(options.url); !migrated) return migrated.error();
  auto database = make_pool(Purpose::links, options, log, metrics);
  const auto scheme = sql::settle_scheme(*database, format);
  if (!scheme) return scheme.error();
  // If an epoch is due, it starts before anything is read.
  const Result<HomeState> state = database->write(read_home).wait();
  if (!state) return state.error();
  const Result<> ready =
      should_spread(options, *state) ? spread_unused(options) : check_shards(options, *state, log);
  if (!ready) return ready.error();

  sql::Database& shared = *database;
  auto owned =
      std::make_unique<ShardSet>(options, std::move(database), *scheme, state->identity, log, metrics);
  ShardSet& shards = *owned;
  if (const Result<> mended = shards.mend().wait(); !mended) return mended.error();
  SharedStores stores{{std::make_unique<ShardedStore>(std::move(owned)), make_ordered_accounts(shards),
                       make_delivery_queue(shared), make_moderation_store(shared)}};
  std::size_t replicas = options.replica_urls.size();
  for (const ShardUrls& shard : options.shards) replicas = std::max(replicas, shard.replicas.size());
  for (std::size_t i = 0; i < replicas; ++i)
    stores.replicas.push_back(std::make_unique<ShardReplicas>(shards, i));
  stores.relay_audit = [&shards] { return relay_audit(shards); };
  return stores;
}

}  // namespace linnet::postgres
