#include "backends/postgres/links/shard.hpp"

#include "backends/postgres/links/create_ledger.hpp"
#include "backends/sql/links/archive.hpp"
#include "backends/sql/links/workspace_links.hpp"
#include "links/codes/counter_codes.hpp"

namespace linnet::postgres {
namespace {

struct LookUp {
  const LinkTable* table;
  std::vector<LinkKey> keys;
};

Result<CopiedLinks> take_links(FeedMark mark, std::span<Result<std::optional<Link>>> found) {
  CopiedLinks copied{FeedPosition(mark)};
  for (Result<std::optional<Link>>& link : found) {
    TRY(link);
    copied.links.push_back(std::move(*link));
  }
  return copied;
}

/// Any number of callers' look-ups make one statement.
const sql::Database::JointWork<LookUp, CopiedLinks>& find_together() {
  static const sql::Database::JointWork<LookUp, CopiedLinks> work =
      [](Connection& connection, std::span<const LookUp* const> questions) {
        std::vector<LinkKey> all;
        for (const LookUp* const one : questions) all.insert(all.end(), one->keys.begin(), one->keys.end());
        FoundLinks found = questions.front()->table->find_all(connection, all);
        std::vector<Result<CopiedLinks>> answers;
        std::span rest(found.links);
        for (const LookUp* const one : questions) {
          answers.push_back(take_links(found.mark, rest.first(one->keys.size())));
          rest = rest.subspan(one->keys.size());
        }
        return answers;
      };
  return work;
}

const sql::Database::JointWork<Creation, Outcomes>& commit_together() {
  static const sql::Database::JointWork<Creation, Outcomes> work = create_together;
  return work;
}

/// Nothing if the database has gone back in time, and has yet to start its new epoch.
Result<std::optional<FeedPage>> read_changes(Connection& connection, const LinkTable& table, FeedMark after,
                                             std::size_t limit) {
  Query rows = connection.query(R"(
      SELECT head.*, later.* FROM (
        SELECT coalesce(lineage = linnet_lineage(), false), (SELECT max(position) FROM changes), accounts_version
        FROM store LIMIT 1) AS head
      LEFT JOIN (
        SELECT position, domain_id, code_key, version FROM changes WHERE position > ? ORDER BY position LIMIT ?
      ) AS later ON true ORDER BY position)",
                                after, limit);
  TRY_ASSIGN(const SlotMap map, SlotsQuery(connection, table.identity()).read());
  table.known_slots().learn(map);

  FeedPage page;
  FeedMark last = after;
  FeedMark end{};
  while (rows.next()) {
    if (!rows.read<bool>()) return std::nullopt;
    end = rows.read<FeedMark>();
    page.accounts_version = rows.read<std::uint64_t>();
    const auto position = rows.read_or<std::uint64_t>(0);
    if (position != static_cast<std::uint64_t>(last) + 1) break;
    last = FeedMark{position};
    page.changes.push_back({{rows.read<DomainId>(), rows.read<std::string>()}, rows.read<std::uint32_t>()});
  }
  if (after > end) return std::nullopt;
  page.has_gap = page.changes.empty() && after != end;
  page.position = FeedPosition(page.has_gap ? end : last);
  page.has_more = page.position.mark() != end;
  return page;
}

/// A feed with no changes yet has the same mark for the nodes that have heard of it as for those that have
/// not.
FeedPosition position_at(FeedMark mark, FeedMark first) {
  return FeedPosition(mark == first ? FeedMark{} : mark);
}

}  // namespace

Shard::Shard(std::unique_ptr<sql::Database> database, Databases replicas,
             const std::shared_ptr<const LinkTable>& table, FeedMark first_mark, const Log& log)
    : SqlLinkStore(std::move(database), table),
      table_(*table),
      first_mark_(first_mark),
      log_(log),
      replicas_(std::move(replicas)) {}

Future<Result<IdBlock>> Shard::lease_ids(std::uint64_t count) {
  return database().write(
      [count, step = CounterCodes(code_scheme()).rollback_step()](Connection& connection) {
        return sql::block_before(connection.single<std::uint64_t>(R"(
        UPDATE store SET leased_at = clock_timestamp(), next_id = next_id + ? +
          CASE WHEN leased_at BETWEEN pg_postmaster_start_time() AND clock_timestamp() THEN 0 ELSE ? END
        RETURNING next_id)",
                                                                  count, step),
                                 count);
      });
}

Future<Result<Outcomes>> Shard::create(std::shared_ptr<const CreateBatch> batch, sql::Claiming claiming) {
  const std::size_t rows = batch->items.size();
  return database().ask(sql::Access::write, commit_together(), Creation{&table_, std::move(batch), claiming},
                        rows);
}

void Shard::note_create(bool has_failed) {
  failed_at_ = has_failed ? std::chrono::steady_clock::now() : SteadyTime();
}

Future<Result<CopiedLinks>> Shard::find_in(sql::Database& source, std::vector<LinkKey> keys) const {
  const std::size_t rows = keys.size();
  return source.ask(sql::Access::read, find_together(), LookUp{&table_, std::move(keys)}, rows);
}

Future<Result<Links>> Shard::find(std::vector<LinkKey> keys) {
  CO_TRY_ASSIGN(CopiedLinks found, co_await find_in(database(), std::move(keys)));
  co_return std::move(found.links);
}

Future<Result<CopiedLinks>> Shard::find_on_replica(std::size_t replica, std::vector<LinkKey> keys) {
  if (replicas_.empty()) return ready<Result<CopiedLinks>>(unavailable("The shard has no replica."));
  return find_in(*replicas_[replica % replicas_.size()], std::move(keys));
}

Future<Result<FeedMark>> Shard::mark_on_replica(std::size_t replica) {
  return replicas_[replica % replicas_.size()]->read([&table = table_](Connection& connection) {
    // Any look-up tells it.
    const LinkKey none;
    return Result<FeedMark>(table.find_all(connection, {&none, 1}).mark);
  });
}

Future<Result<Links>> Shard::find_by_id(std::vector<LinkId> ids) {
  return database().scan([&table = table_, ids = std::move(ids)](Connection& connection) -> Result<Links> {
    Links links(ids.size());
    if (ids.empty()) return links;
    Columns wanted;
    for (const LinkId id : ids) wanted.add(id, wanted.size());
    Query rows(wanted.run(connection, fmt::format(R"(
        SELECT place, found.* FROM {{}} AS wanted (its_id, place),
          LATERAL (SELECT {} FROM links WHERE id = its_id AND {} <> 0 LIMIT 1) AS found)",
                                                  sql::link_columns(), table.held())));
    TRY(table.check_share(connection));
    while (rows.next()) {
      std::optional<Link>& link = links.at(rows.read<std::size_t>());
      link = read_link(rows);
    }
    return links;
  });
}

Future<Result<LinkChanges>> Shard::waiting_changes(WorkspaceId workspace) {
  return database().scan([workspace](Connection& connection) {
    return Result<LinkChanges>(sql::read_waiting_changes(connection, workspace));
  });
}

Future<Result<std::optional<Link>>> Shard::reusable(NewLink wanted) {
  return database().scan([&table = table_, wanted = std::move(wanted)](Connection& connection) {
    return find_reusable(connection, table, wanted);
  });
}

Future<Result<std::string>> Shard::lineage() {
  return database().read([](Connection& connection) {
    return Result<std::string>(connection.single<std::string>("SELECT linnet_lineage()").value_or(""));
  });
}

Future<Result<FeedPosition>> Shard::feed_end() {
  return database().read(
      [&table = table_, first = first_mark_](Connection& connection) -> Result<FeedPosition> {
        Query end = connection.query("SELECT max(position) FROM changes");
        TRY_ASSIGN(const SlotMap map, SlotsQuery(connection, table.identity()).read());
        table.known_slots().learn(map);
        end.next();
        return position_at(end.read<FeedMark>(), first);
      });
}

Future<Result<FeedPage>> Shard::read_feed(FeedPosition after, std::size_t limit) {
  const FeedMark mark = after.mark() == FeedMark{} ? first_mark_ : after.mark();
  const std::uint64_t accounts = accounts_seen_;
  const LinkTable* const table = &table_;
  const auto read = [=](Connection& connection) -> Result<std::optional<FeedPage>> {
    TRY_ASSIGN(auto page, read_changes(connection, *table, mark, limit));
    if (page && page->accounts_version < accounts) page.reset();
    return page;
  };
  // A write starts the epoch by itself, unless only what this node has seen shows the need.
  const auto start_epoch = [=](Connection& connection) {
    connection.execute(R"(
        SELECT linnet_new_epoch(?1) FROM store
        WHERE ?1 > (SELECT max(position) FROM changes) OR ?2 > accounts_version)",
                       mark, accounts);
    return read_changes(connection, *table, mark, limit);
  };
  auto page = co_await database().read(read);
  if (page && !*page) {
    page = co_await database().write(start_epoch);
    if (page)
      log_.warning("The link store in {} may have gone back in time, so a new epoch has begun.",
                   name_of(number()));
  }
  CO_TRY(page);
  if (std::optional<FeedPage>& changes = *page) {
    accounts_seen_ = changes->accounts_version;
    changes->position = position_at(changes->position.mark(), first_mark_);
    co_return std::move(*changes);
  }
  co_return unavailable("The link store has lost its change feed.");
}

}  // namespace linnet::postgres
