#include <sys/stat.h>
#include <algorithm>

#include "backends/sql/links/code_scheme.hpp"
#include "backends/sql/links/sql_link_store.hpp"
#include "backends/sqlite/database_file.hpp"
#include "backends/sqlite/links/create_ledger.hpp"
#include "backends/sqlite/links/target_index.hpp"
#include "backends/sqlite/stores.hpp"
#include "base/system/file.hpp"

namespace linnet::sqlite {
namespace {

Result<FeedPage> read_changes(Connection& connection, FeedMark after, std::size_t limit) {
  const FeedMark end = sql::last_mark(connection);
  FeedPage page{.position = FeedPosition(after)};
  if (after == end) return page;
  Query rows = connection.query(
      "SELECT position, domain_id, code_key, version FROM changes WHERE position > ? ORDER BY position LIMIT "
      "?",
      after, limit);
  while (rows.next()) {
    const auto position = rows.read<std::uint64_t>();
    if (position != static_cast<std::uint64_t>(page.position.mark()) + 1) break;
    page.position.set(0, FeedMark{position});
    page.changes.push_back({{rows.read<DomainId>(), rows.read<std::string>()}, rows.read<std::uint32_t>()});
  }
  if (page.changes.empty()) return FeedPage{.position = FeedPosition(end), .has_gap = true};
  page.has_more = page.position.mark() != end;
  return page;
}

class SqliteLinkStore final : public sql::SqlLinkStore {
 public:
  SqliteLinkStore(std::unique_ptr<sql::Database> database, const std::shared_ptr<const LinkTable>& table,
                  std::string path, bool is_new)
      : SqlLinkStore(std::move(database), table),
        table_(*table),
        path_(std::move(path)),
        must_step_(!is_new) {}

  Future<Result<IdBlock>> lease_ids(std::uint64_t count) override {
    const std::uint64_t step = must_step_ ? CounterCodes(code_scheme()).rollback_step() : 0;
    const auto lease = [=](Connection& connection) {
      return sql::block_before(connection.single<std::uint64_t>(
                                   "UPDATE store SET next_id = next_id + ? RETURNING next_id", step + count),
                               count);
    };
    const Result<IdBlock> block = co_await database().write(lease);
    if (block) must_step_ = false;
    co_return block;
  }

  Future<Result<std::string>> lineage() override {
    struct stat file{};
    stat(path_.c_str(), &file);
    co_return fmt::format("{}/{}/{}", file.st_dev, file.st_ino, path_);
  }

  Future<Result<Outcomes>> create(CreateBatch batch) override {
    const bool reuses = std::ranges::any_of(
        batch.items, [](const CreateItem& item) { return item.new_link && item.new_link->reuse_existing; });
    return reuses ? create_with_reuse(std::move(batch)) : commit(std::move(batch));
  }

  Future<Result<Links>> find(std::vector<LinkKey> keys) override {
    const bool is_bulk = keys.size() > 1;
    auto work = [&table = table_, keys = std::move(keys)](Connection& connection) {
      return table.find_all_held(connection, keys);
    };
    return is_bulk ? database().scan(std::move(work)) : database().read(std::move(work));
  }

  Future<Result<FeedPage>> read_feed(FeedPosition after, std::size_t limit) override {
    return database().read([mark = after.mark(), limit](Connection& connection) {
      return read_changes(connection, mark, limit);
    });
  }

 private:
  Future<Result<Outcomes>> commit(CreateBatch batch) {
    const std::size_t rows = batch.items.size();
    static const sql::Database::JointWork<Creation, Outcomes> work = create_together;
    return database().ask(sql::Access::write, work, Creation{&table_, std::move(batch)}, rows);
  }

  /// The index catches up a slice to a transaction, so that other writes get their turns in between.
  Future<Result<Outcomes>> create_with_reuse(CreateBatch batch) {
    const Creation creation{&table_, std::move(batch)};
    const auto attempt = [&](Connection& connection) -> Result<std::optional<Outcomes>> {
      if (!extend_target_index(connection)) return std::nullopt;
      TRY_ASSIGN(auto outcomes, create_together(connection, std::array{&creation}).front());
      return outcomes;
    };
    while (true) {
      CO_TRY_ASSIGN(auto attempted, co_await database().write(attempt));
      if (std::optional<Outcomes>& outcomes = attempted) co_return std::move(*outcomes);
    }
  }

  const LinkTable& table_;
  std::string path_;
  std::atomic<bool> must_step_;
};

}  // namespace

Result<sql::MainStores> open_main_stores(const LinkStoreOptions& options, const Log& log, Metrics& metrics) {
  const bool is_new = !file_exists(options.path);
  TRY_ASSIGN(auto database,
             open_database({.name = "link", .path = options.path, .schema = links_schema()}, log, metrics));
  TRY_ASSIGN(const auto scheme, sql::settle_scheme(*database, options.format));
  sql::Database& shared = *database;
  return sql::MainStores{std::make_unique<SqliteLinkStore>(
                             std::move(database), std::make_shared<LinkTable>(scheme, options.feed_length),
                             options.path, is_new),
                         make_account_store(shared), make_delivery_queue(shared),
                         make_moderation_store(shared), make_certificate_store(shared)};
}

}  // namespace linnet::sqlite
