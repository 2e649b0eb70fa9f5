#include "app/data/move.hpp"

#include "accounts/identity/admin_key.hpp"
#include "app/data/data_directory.hpp"
#include "backends/clickhouse/move_history.hpp"
#include "backends/postgres/move_in.hpp"
#include "backends/shards/stores.hpp"
#include "backends/sqlite/connection.hpp"
#include "backends/sqlite/stores.hpp"

namespace linnet {
namespace {

/// Migrates the SQLite files to the current schema, and folds the clicks that a crash left in the outbox.
Result<> settle(const DataDirectory& directory, const Log& log) {
  Metrics metrics;
  TRY(sqlite::open_main_stores({directory.links_path()}, log, metrics));
  TRY_ASSIGN(const auto clicks, sqlite::open_click_store(directory.clicks_path(), log, metrics));
  TRY_ASSIGN(const auto outbox, sqlite::open_outbox(directory.outbox_path(), log, metrics));
  while (true) {
    TRY_ASSIGN(const Shipment shipment, outbox->oldest(std::size_t{1} << 20).wait());
    if (shipment.batches.empty()) return clicks->settle_totals().wait();
    TRY(clicks->fold(shipment).wait());
    TRY(outbox->remove_through(shipment.batches.back().sequence).wait());
  }
}

}  // namespace

Result<> move_to_postgres(const std::string& data_directory, const std::string& url,
                          const ShowProgress& progress) try {
  if (!file_exists(path_in(data_directory, links_file)))
    return invalid("{} has no links.db. Name the server's data directory with --data.", data_directory);
  const Log log(LogLevel::warning);
  TRY_ASSIGN(const auto directory, DataDirectory::claim(data_directory, log));
  TRY(settle(directory, log));

  sqlite::FileConnection links(directory.links_path());
  sqlite::FileConnection clicks(directory.clicks_path());
  const Result<AdminKey> key = AdminKey::read(admin_key_path(data_directory));
  TRY(postgres::move_in({links, clicks, key ? key->digest() : ""}, url, progress));
  return write_secret_file(directory.moved_path(), "The links and clicks here were moved to PostgreSQL.\n");
} catch (const sql::Failure& failure) {
  return unavailable("Cannot read the data in {}: {}.", data_directory, failure.what());
}

Result<> move_to_clickhouse(const Settings& settings, const clickhouse::Url& url,
                            const ShowProgress& progress) {
  const Log log(LogLevel::warning);
  Metrics metrics;
  clickhouse::Client client(url, log, metrics);
  if (!settings.store.url.empty()) {
    TRY(postgres::open_main_stores(settings.store, std::nullopt, log, metrics));
    // The time-out is long, since all the segments are removed in one transaction.
    const auto near = postgres::open_click_store(
        {.url = settings.store.url, .timeout = std::chrono::minutes(10)}, log, metrics);
    return move_history(*near, client, progress);
  }

  if (!file_exists(path_in(settings.data_directory, clicks_file)))
    return invalid("{} has no clicks.db. Name the server's data directory with --data, or set store.url.",
                   settings.data_directory);
  TRY_ASSIGN(const auto directory, DataDirectory::claim(settings.data_directory, log));
  TRY(directory.check_store_choice(true));
  const auto near = sqlite::open_click_store(directory.clicks_path(), log, metrics);
  return near ? move_history(**near, client, progress) : near.error();
}

}  // namespace linnet
