#include "app/wiring/backends.hpp"

#include <cstdio>

#include "backends/redis/redis_cache.hpp"
#include "backends/region/remote_writer.hpp"
#include "backends/shards/stores.hpp"
#include "backends/sqlite/stores.hpp"

namespace linnet {
namespace {

Result<> open_embedded(Backends& backends, const Settings& settings, const DataDirectory& directory,
                       const Log& log, Metrics& metrics) {
  TRY_ASSIGN(auto stores, sqlite::open_main_stores({directory.links_path(), settings.codes}, log, metrics));
  backends.stores = std::move(stores);
  TRY_ASSIGN(auto clicks, sqlite::open_click_store(directory.clicks_path(), log, metrics));
  backends.segments = std::move(clicks);
  return Done{};
}

Result<> open_shared(Backends& backends, const Settings& settings, const DataDirectory& directory,
                     const Log& log, Metrics& metrics) {
  TRY_ASSIGN(auto stores, postgres::open_main_stores(settings.store, settings.codes, log, metrics));
  backends.replicas = std::move(stores.replicas);
  const auto start_upkeep = std::move(stores.start_upkeep);
  backends.stores = std::move(stores);
  TRY_ASSIGN(auto bookmark, FeedBookmark::open(directory.bookmark_path(), *backends.stores.links));
  backends.bookmark = std::move(bookmark);
  backends.segments = postgres::open_click_store(settings.store, log, metrics);
  backends.cluster =
      std::make_unique<postgres::Coordination>(settings.store, settings.kind().may_lead(), log, metrics);
  backends.store_upkeep = start_upkeep(backends.leadership());
  if (settings.kind().place == NodeKind::Place::other_region) {
    const auto timeout = std::chrono::ceil<Seconds>(settings.store.timeout);
    const std::string key = backends.region_key();
    backends.remote_writer = std::make_unique<region::RemoteWriter>(
        *backends.stores.links, region::RpcOptions{settings.home_url, key, "home", 8, timeout * 2}, log,
        metrics);
    backends.clicks_home = std::make_unique<region::RpcClient>(
        region::RpcOptions{settings.home_url, key, "home-clicks", 1, timeout * 4}, log, metrics);
  }
  return Done{};
}

}  // namespace

Result<Backends> Backends::open(const Settings& settings, const DataDirectory& directory, const Clock& clock,
                                const Log& log, Metrics& metrics) {
  TRY(directory.check_store_choice(!settings.kind().has_peers()));
  Backends backends;
  TRY(settings.kind().has_peers() ? open_shared(backends, settings, directory, log, metrics)
                                  : open_embedded(backends, settings, directory, log, metrics));
  TRY_ASSIGN(auto outbox, sqlite::open_outbox(directory.outbox_path(), log, metrics));
  backends.outbox = std::move(outbox);
  if (settings.redis_url) {
    // No node of another region ever leads, so each of them evicts from that region's Redis.
    const std::function<bool()> evicts =
        settings.kind().place == NodeKind::Place::other_region ? [] { return true; } : backends.leadership();
    TRY_ASSIGN(auto cache,
               redis::open_cache({*settings.redis_url, settings.redis_ca_file}, *backends.stores.links,
                                 backends.stores.links->code_scheme(), evicts, clock, log, metrics));
    backends.shared_cache = std::move(cache);
  }
  if (settings.clickhouse_url) {
    TRY_ASSIGN(auto stream,
               ClickStream::open(settings, *settings.clickhouse_url, std::move(backends.segments),
                                 backends.leadership(), clock, log, metrics));
    backends.stream = std::move(stream);
  }
  return backends;
}

LinkCopies Backends::copies() const {
  LinkCopies all{shared_cache.get()};
  for (const auto& replica : replicas) all.replicas.push_back(replica.get());
  return all;
}

std::function<bool()> Backends::leadership() const {
  return [peers = cluster.get()] { return peers == nullptr || peers->is_leader(); };
}

std::string Backends::secret_for(std::string_view purpose) const {
  const SipKey& key = stores.links->code_scheme().key;
  return hmac_sha256(std::string(key.begin(), key.end()), purpose);
}

Result<AdminKey> Backends::admin_key(const Settings& settings, const Log& log) const {
  if (settings.admin_key) return *settings.admin_key;
  const std::string path = admin_key_path(settings.data_directory);
  if (!cluster) return AdminKey::read_or_create(path);

  Result<std::string> agreed = cluster->agree_on_admin_key("");
  TRY(agreed);
  const bool had_file = file_exists(path);
  if (had_file || agreed->empty()) {
    TRY_ASSIGN(auto own, AdminKey::read_or_create(path));
    agreed = cluster->agree_on_admin_key(own.digest());
    TRY(agreed);
    if (*agreed == own.digest()) return own;
    if (had_file) {
      log.warning("{} is not this cluster's admin key, and is not accepted.", path);
    } else {
      std::ignore = std::remove(path.c_str());
    }
  }
  log.info("The admin key is in the admin.key of the cluster's first node.");
  return AdminKey::from_digest(*agreed);
}

}  // namespace linnet
