#include "backends/postgres/create_ledger.hpp"
#include "backends/postgres/link_list.hpp"
#include "backends/postgres/pool.hpp"
#include "backends/postgres/schema.hpp"
#include "backends/sql/code_scheme.hpp"
#include "backends/sql/sql_link_store.hpp"

namespace linnet::postgres {
namespace {

using Keys = std::vector<LinkKey>;

/// Any number of callers' look-ups make one statement.
const sql::Database::JointWork<Keys, CopiedLinks>& find_together() {
  static const sql::Database::JointWork<Keys, CopiedLinks> work = [](Connection& connection,
                                                                     std::span<const Keys* const> questions) {
    Keys all;
    for (const Keys* const keys : questions) all.insert(all.end(), keys->begin(), keys->end());
    CopiedLinks found = find_links(connection, all);
    std::vector<Result<CopiedLinks>> answers;
    auto next = std::make_move_iterator(found.links.begin());
    for (const Keys* const keys : questions) {
      answers.emplace_back(CopiedLinks{found.position, Links(next, next + std::ssize(*keys))});
      next += std::ssize(*keys);
    }
    return answers;
  };
  return work;
}

struct Creation {
  const LinkTable* table;
  CreateBatch batch;
};

const sql::Database::JointWork<Creation, sql::Outcomes>& commit_together() {
  static const sql::Database::JointWork<Creation, sql::Outcomes> work =
      [](Connection& connection, std::span<const Creation* const> creations) {
        std::vector<const CreateBatch*> batches;
        batches.reserve(creations.size());
        for (const Creation* const creation : creations) batches.push_back(&creation->batch);
        return create_together(connection, *creations.front()->table, batches);
      };
  return work;
}

/// Nothing if the store has gone back in time, and has yet to start its new epoch.
std::optional<FeedPage> read_changes(Connection& connection, FeedPosition after, std::size_t limit) {
  Query rows = connection.query(R"(
      SELECT head.*, later.* FROM (
        SELECT coalesce(lineage = linnet_lineage(), false), (SELECT max(position) FROM changes), accounts_version
        FROM store LIMIT 1) AS head
      LEFT JOIN (
        SELECT position, domain_id, code_key, version FROM changes WHERE position > ? ORDER BY position LIMIT ?
      ) AS later ON true ORDER BY position)",
                                after, limit);
  FeedPage page{.position = after};
  FeedPosition end{};
  while (rows.next()) {
    if (!rows.read<bool>()) return std::nullopt;
    end = rows.read<FeedPosition>();
    page.accounts_version = rows.read<std::uint64_t>();
    const auto position = rows.read_or<std::uint64_t>(0);
    if (position != static_cast<std::uint64_t>(page.position) + 1) break;
    page.position = FeedPosition{position};
    page.changes.push_back({{rows.read<DomainId>(), rows.read<std::string>()}, rows.read<std::uint32_t>()});
  }
  if (after > end) return std::nullopt;
  page.has_gap = page.changes.empty() && after != end;
  if (page.has_gap) page.position = end;
  page.has_more = page.position != end;
  return page;
}

class PostgresLinkStore final : public sql::SqlLinkStore {
 public:
  PostgresLinkStore(std::unique_ptr<sql::Database> database, const std::shared_ptr<const LinkTable>& table,
                    const Log& log)
      : SqlLinkStore(std::move(database), table), table_(*table), log_(log) {}

  Future<Result<sql::Outcomes>> create(CreateBatch batch) override {
    const std::size_t rows = batch.items.size();
    return database().ask(sql::Access::write, commit_together(), Creation{&table_, std::move(batch)}, rows);
  }

  Future<Result<Links>> find(Keys keys) override {
    const std::size_t rows = keys.size();
    const auto finding = database().ask(sql::Access::read, find_together(), std::move(keys), rows);
    Result<CopiedLinks> found = co_await finding;
    if (!found) co_return found.error();
    co_return std::move(found->links);
  }

  Future<Result<Page<Link>>> list(LinkQuery query) override {
    return database().scan(
        [query = std::move(query)](Connection& connection) { return list_links(connection, query); });
  }

  Future<Result<std::string>> lineage() override {
    return database().read([](Connection& connection) {
      return Result<std::string>(connection.single<std::string>("SELECT linnet_lineage()").value_or(""));
    });
  }

  Future<Result<FeedPage>> read_feed(FeedPosition after, std::size_t limit) override {
    const std::uint64_t accounts = accounts_seen_;
    const auto read = [=](Connection& connection) -> Result<std::optional<FeedPage>> {
      std::optional<FeedPage> page = read_changes(connection, after, limit);
      return page && page->accounts_version >= accounts ? page : std::nullopt;
    };
    // A write starts the epoch by itself, unless only what this node has seen shows the need.
    const auto mend = [=](Connection& connection) {
      connection.execute(R"(
          SELECT linnet_new_epoch(?1) FROM store
          WHERE ?1 > (SELECT max(position) FROM changes) OR ?2 > accounts_version)",
                         after, accounts);
      return Result<std::optional<FeedPage>>(read_changes(connection, after, limit));
    };
    auto page = co_await database().read(read);
    if (page && !*page) {
      page = co_await database().write(mend);
      if (page) log_.warning("The link store may have gone back in time, so a new epoch has begun.");
    }
    if (!page) co_return page.error();
    if (std::optional<FeedPage>& changes = *page) {
      accounts_seen_ = changes->accounts_version;
      co_return std::move(*changes);
    }
    co_return unavailable("The link store has lost its change feed.");
  }

 private:
  const LinkTable& table_;
  const Log& log_;
  std::atomic<std::uint64_t> accounts_seen_ = 0;
};

class Replica final : public LinkCopy {
 public:
  explicit Replica(std::unique_ptr<sql::Database> database) : database_(std::move(database)) {}

  Future<Result<CopiedLinks>> find(Keys keys) override {
    const std::size_t rows = keys.size();
    return database_->ask(sql::Access::read, find_together(), std::move(keys), rows);
  }

 private:
  std::unique_ptr<sql::Database> database_;
};

}  // namespace

Result<sql::MainStores> open_main_stores(const StoreOptions& options, const std::optional<CodeFormat>& format,
                                         const Log& log, Metrics& metrics) {
  if (const Result<> migrated = migrate(options.url); !migrated) return migrated.error();
  auto database = make_pool(Purpose::links, options, log, metrics);
  const auto scheme = sql::settle_scheme(*database, format);
  if (!scheme) return scheme.error();
  // If an epoch is due, it starts before anything is read.
  if (const Result<> begun = database->write([](Connection&) { return Result<>(); }).wait(); !begun)
    return begun.error();
  sql::Database& shared = *database;
  return sql::MainStores{
      std::make_unique<PostgresLinkStore>(std::move(database),
                                          std::make_shared<LinkTable>(*scheme, options.feed_length), log),
      make_account_store(shared), make_delivery_queue(shared), make_moderation_store(shared)};
}

std::unique_ptr<LinkCopy> open_replica(const StoreOptions& options, const Log& log, Metrics& metrics) {
  return std::make_unique<Replica>(make_pool(Purpose::replica, options, log, metrics));
}

}  // namespace linnet::postgres
