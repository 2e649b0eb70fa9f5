#include <algorithm>

#include "backends/sqlite/archive.hpp"
#include "backends/sqlite/audit_table.hpp"
#include "backends/sqlite/create_transaction.hpp"
#include "backends/sqlite/database.hpp"
#include "backends/sqlite/link_erasure.hpp"
#include "backends/sqlite/link_list.hpp"
#include "backends/sqlite/side_stores.hpp"
#include "backends/sqlite/stores.hpp"
#include "backends/sqlite/target_index.hpp"

namespace linnet::sqlite {
namespace {

using Outcomes = std::vector<std::optional<Created>>;

Result<std::optional<CodeScheme>> read_scheme(Connection& connection) {
  Query row = connection.query(
      "SELECT code_generator, code_alphabet, code_length, ignores_case, code_key FROM store");
  if (!row.next()) return std::nullopt;
  CodeScheme scheme{
      {row.read<Generator>(), row.read<Alphabet>(), row.read<unsigned>(), row.read<LetterCase>()}};
  const auto key = row.read<std::string_view>();
  if (key.size() != scheme.key.size()) return unavailable("The link store's code key is damaged.");
  std::ranges::copy(key, scheme.key.begin());
  return scheme;
}

Result<CodeScheme> create_scheme(Connection& connection, const CodeFormat& format) {
  const CodeScheme scheme = CodeScheme::with_random_key(format);
  const std::string key(scheme.key.begin(), scheme.key.end());
  connection.execute(
      "INSERT INTO store (code_generator, code_alphabet, code_length, ignores_case, code_key) VALUES (?, ?, "
      "?, ?, ?)",
      format.generator, format.alphabet, format.length, format.letter_case, Blob{key});
  return scheme;
}

FeedPosition last_position(Connection& connection) {
  return connection.single<FeedPosition>("SELECT max(position) FROM changes").value_or(FeedPosition{});
}

Result<FeedPage> read_changes(Connection& connection, FeedPosition after, std::size_t limit) {
  const FeedPosition end = last_position(connection);
  FeedPage page{.position = after};
  if (after == end) return page;
  Query rows = connection.query(
      "SELECT position, domain_id, code_key, version FROM changes WHERE position > ? ORDER BY position LIMIT "
      "?",
      after, limit);
  while (rows.next()) {
    const auto position = rows.read<std::uint64_t>();
    if (position != static_cast<std::uint64_t>(page.position) + 1) break;
    page.position = FeedPosition{position};
    page.changes.push_back({{rows.read<DomainId>(), rows.read<std::string>()}, rows.read<std::uint32_t>()});
  }
  if (page.changes.empty()) return FeedPage{.position = end, .has_gap = true};
  page.has_more = page.position != end;
  return page;
}

class SqliteLinkStore final : public LinkStore {
 public:
  SqliteLinkStore(std::unique_ptr<Database> database, const CodeScheme& scheme, std::uint64_t feed_length)
      : scheme_(scheme), table_(scheme, feed_length), database_(std::move(database)) {}

  [[nodiscard]] const CodeScheme& code_scheme() const override { return scheme_; }

  Future<Result<IdBlock>> lease_ids(std::uint64_t count) override {
    return database_->write([count](Connection& connection) -> Result<IdBlock> {
      const auto end =
          connection.single<std::uint64_t>("UPDATE store SET next_id = next_id + ? RETURNING next_id", count);
      if (!end) return unavailable("The link store has lost its counter.");
      return IdBlock{*end - count, *end};
    });
  }

  Future<Result<Outcomes>> create(CreateBatch batch) override {
    const bool reuses = std::ranges::any_of(
        batch.items, [](const CreateItem& item) { return item.new_link && item.new_link->reuse_existing; });
    return reuses ? create_with_reuse(std::move(batch)) : commit(std::move(batch));
  }

  Future<Result<std::vector<std::optional<Link>>>> find(std::vector<LinkKey> keys) override {
    const bool is_bulk = keys.size() > 1;
    auto work = [this, keys = std::move(keys)](Connection& connection) {
      Result<std::vector<std::optional<Link>>> links;
      for (const LinkKey& key : keys) links->push_back(table_.find(connection, key));
      return links;
    };
    return is_bulk ? database_->scan(std::move(work)) : database_->read(std::move(work));
  }

  Future<Result<std::vector<std::optional<Link>>>> find_by_id(std::vector<LinkId> ids) override {
    return database_->scan([ids = std::move(ids)](Connection& connection) {
      Result<std::vector<std::optional<Link>>> links;
      for (const LinkId id : ids) links->push_back(link_with_id(connection, id));
      return links;
    });
  }

  Future<Result<std::vector<LinkId>>> ids_with_tag(WorkspaceId workspace, std::string tag) override {
    return database_->scan([workspace, tag = std::move(tag)](Connection& connection) {
      Result<std::vector<LinkId>> ids;
      Query rows = connection.query(
          "SELECT link_id FROM link_tags WHERE workspace_id = ? AND tag = ? ORDER BY link_id", workspace,
          tag);
      while (rows.next()) ids->push_back(rows.read<LinkId>());
      return ids;
    });
  }

  Future<Result<std::optional<Link>>> edit(LinkKey key, Actor actor, Edit edit) override {
    return database_->write([this, key = std::move(key), actor,
                             edit = std::move(edit)](Connection& connection) -> Result<std::optional<Link>> {
      const std::optional<Link> before = table_.find(connection, key);
      if (!before) return std::nullopt;
      Result<Link> after = edit(*before);
      if (!after) return after.error();
      if (*after != *before) {
        after->version = before->version + 1;
        table_.update(connection, *before, *after, actor);
      }
      return std::move(*after);
    });
  }

  Future<Result<std::optional<Spending>>> spend_click(LinkKey key, Instant now) override {
    return database_->write([this, key = std::move(key), now](Connection& connection) {
      return Result<std::optional<Spending>>(table_.spend_click(connection, key, now));
    });
  }

  Future<Result<ErasureStep>> erase(ErasureQuery query, Actor actor) override {
    return database_->write([this, query, actor](Connection& connection) {
      return Result<ErasureStep>(erase_links(connection, table_, query, actor));
    });
  }

  Future<Result<std::size_t>> archive(Instant expired_before) override {
    return database_->write([expired_before](Connection& connection) {
      return Result<std::size_t>(archive_links(connection, expired_before));
    });
  }

  Future<Result<std::vector<AuditEntry>>> audit(AuditQuery query) override {
    return database_->scan([query](Connection& connection) {
      return Result<std::vector<AuditEntry>>(read_audit(connection, query));
    });
  }

  Future<Result<Page<Link>>> list(LinkQuery query) override {
    return database_->scan(
        [query = std::move(query)](Connection& connection) { return list_links(connection, query); });
  }

  Future<Result<Page<LinkKey>>> scan_keys(std::string cursor, std::size_t limit) override {
    return database_->scan([this, cursor = std::move(cursor), limit](Connection& connection) {
      return list_keys(connection, table_, cursor, limit);
    });
  }

  Future<Result<FeedPosition>> feed_end() override {
    return database_->read(
        [](Connection& connection) { return Result<FeedPosition>(last_position(connection)); });
  }

  Future<Result<FeedPage>> read_feed(FeedPosition after, std::size_t limit) override {
    return database_->read(
        [after, limit](Connection& connection) { return read_changes(connection, after, limit); });
  }

 private:
  Future<Result<Outcomes>> commit(CreateBatch batch) {
    return database_->write([this, batch = std::move(batch)](Connection& connection) {
      return create_links(connection, table_, batch);
    });
  }

  /// The index catches up a slice to a transaction, so that other writes get their turns in between.
  Future<Result<Outcomes>> create_with_reuse(CreateBatch batch) {
    const auto attempt = [&](Connection& connection) -> Result<std::optional<Outcomes>> {
      if (!extend_target_index(connection)) return std::nullopt;
      auto outcomes = create_links(connection, table_, batch);
      if (!outcomes) return outcomes.error();
      return std::move(*outcomes);
    };
    while (true) {
      auto attempted = co_await database_->write(attempt);
      if (!attempted) co_return attempted.error();
      if (std::optional<Outcomes>& outcomes = *attempted) co_return std::move(*outcomes);
    }
  }

  CodeScheme scheme_;
  LinkTable table_;
  std::unique_ptr<Database> database_;
};

Result<CodeScheme> settle_scheme(Database& database, const std::optional<CodeFormat>& format) {
  const auto stored = database.read(read_scheme).wait();
  if (!stored) return stored.error();
  const std::optional<CodeScheme>& scheme = *stored;
  if (!scheme)
    return database
        .write(
            [&](Connection& connection) { return create_scheme(connection, format.value_or(CodeFormat())); })
        .wait();
  if (const auto same = require_same_format(scheme->format, format.value_or(scheme->format)); !same)
    return same.error();
  return *scheme;
}

}  // namespace

Result<MainStores> open_main_stores(const LinkStoreOptions& options, const Log& log, Metrics& metrics) {
  auto database = Database::open(
      {.name = "link", .path = options.path, .schema = links_schema(), .functions = list_functions()}, log,
      metrics);
  if (!database) return database.error();
  const auto scheme = settle_scheme(**database, options.format);
  if (!scheme) return scheme.error();
  Database& shared = **database;
  return MainStores{std::make_unique<SqliteLinkStore>(std::move(*database), *scheme, options.feed_length),
                    make_account_store(shared), make_delivery_queue(shared)};
}

}  // namespace linnet::sqlite
