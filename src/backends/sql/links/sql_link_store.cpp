#include "backends/sql/links/sql_link_store.hpp"

#include "backends/sql/links/archive.hpp"
#include "backends/sql/links/audit_table.hpp"
#include "backends/sql/links/link_erasure.hpp"
#include "backends/sql/links/workspace_links.hpp"
#include "base/text/text.hpp"

namespace linnet::sql {

FeedMark last_mark(Connection& connection) {
  return connection.single<FeedMark>("SELECT max(position) FROM changes").value_or(FeedMark{});
}

Result<IdBlock> block_before(std::optional<std::uint64_t> counter, std::uint64_t count) {
  if (!counter) return unavailable("The link store has lost its counter.");
  return IdBlock{*counter - count, *counter};
}

Future<Result<ClaimOutcomes>> SqlLinkStore::holders(std::vector<ClaimKey> keys, Instant now) {
  std::vector<ClaimRequest> looks(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) looks[i].key = std::move(keys[i]);
  return database_->scan(
      [this, looks = std::move(looks), now](Connection& connection) -> Result<ClaimOutcomes> {
        TRY_ASSIGN(const auto claims, table_->open_claims(connection, looks));
        ClaimOutcomes outcomes;
        for (const ClaimRequest& look : looks) outcomes.push_back({judge(*claims, look, now).holder});
        return outcomes;
      });
}

Future<Result<ClaimOutcomes>> SqlLinkStore::claim(std::vector<ClaimRequest> requests, Instant now) {
  return database_->write(
      [this, requests = std::move(requests), now](Connection& connection) -> Result<ClaimOutcomes> {
        TRY_ASSIGN(const auto claims, table_->open_claims(connection, requests));
        Result<ClaimOutcomes> outcomes = settle_claims(*claims, requests, now);
        claims->flush(now);
        return outcomes;
      });
}

Future<Result<std::vector<Link>>> SqlLinkStore::by_age(AgeQuery query) {
  return database_->scan(
      [this, query](Connection& connection) { return read_by_age(connection, *table_, query); });
}

Future<Result<LinkChanges>> SqlLinkStore::changes_in(WorkspaceId workspace, std::optional<AuditMark> after) {
  return database_->scan([this, workspace, after](Connection& connection) {
    table_->hold_to_indexes(connection);
    return Result<LinkChanges>(read_link_changes(connection, workspace, after));
  });
}

Future<Result<Links>> SqlLinkStore::find_by_id(std::vector<LinkId> ids) {
  return database_->scan([ids = std::move(ids)](Connection& connection) {
    Result<Links> links;
    for (const LinkId id : ids) links->push_back(link_with_id(connection, id));
    return links;
  });
}

Future<Result<std::optional<Link>>> SqlLinkStore::edit(LinkKey key, Actor actor, Edit edit) {
  return database_->write([this, key = std::move(key), actor,
                           edit = std::move(edit)](Connection& connection) -> Result<std::optional<Link>> {
    TRY_ASSIGN(const auto found, table_->find_held(connection, key));
    const std::optional<Link>& before = found;
    if (!before) return std::nullopt;
    TRY_ASSIGN(Link after, edit(*before));
    if (after != *before) {
      after.version = before->version + 1;
      table_->update(connection, *before, after, actor);
    }
    return after;
  });
}

Future<Result<std::optional<Spending>>> SqlLinkStore::spend_click(ClickRequest request) {
  return database_->write([this, request = std::move(request)](Connection& connection) {
    return table_->spend_click(connection, request);
  });
}

Future<Result<ErasureStep>> SqlLinkStore::erase(ErasureQuery query, Actor actor) {
  return database_->write([this, query, actor](Connection& connection) -> Result<ErasureStep> {
    TRY(table_->check_share(connection));
    return erase_links(connection, *table_, query, actor);
  });
}

Future<Result<std::size_t>> SqlLinkStore::archive(Instant expired_before) {
  return database_->write([this, expired_before](Connection& connection) {
    return Result<std::size_t>(archive_links(connection, *table_, expired_before));
  });
}

Future<Result<std::vector<AuditEntry>>> SqlLinkStore::audit(AuditQuery query) {
  return database_->scan([query](Connection& connection) {
    return Result<std::vector<AuditEntry>>(read_audit(connection, query));
  });
}

Future<Result<std::vector<Link>>> SqlLinkStore::links_after(LinkId past, std::size_t limit) {
  return database_->scan([this, past, limit](Connection& connection) -> Result<std::vector<Link>> {
    TRY(table_->check_share(connection));
    std::vector<Link> links;
    for (Query rows =
             connection.query(fmt::format("SELECT {} FROM links WHERE id > ? AND {} <> 0 ORDER BY id LIMIT ?",
                                          link_columns(), table_->held()),
                              past, limit);
         rows.next();)
      links.push_back(read_link(rows));
    return links;
  });
}

/// In rising order of id, which is how a disk reads ahead. A cursor is the last id that was given.
Future<Result<Page<LinkKey>>> SqlLinkStore::scan_keys(std::string cursor, std::size_t limit) {
  return database_->scan(
      [this, cursor = std::move(cursor), limit](Connection& connection) -> Result<Page<LinkKey>> {
        const auto after = parse_integer<std::int64_t>(cursor.empty() ? "0" : cursor);
        if (!after) return bad_cursor(cursor);
        Page<LinkKey> page;
        std::int64_t last = 0;
        for (Query rows = connection.query(
                 "SELECT id, domain_id, code FROM links WHERE id > ? ORDER BY id LIMIT ?", after, limit);
             rows.next();) {
          last = rows.read<std::int64_t>();
          const auto domain = rows.read<DomainId>();
          page.items.push_back(table_->key_of(domain, Code::trusted(rows.read<std::string>())));
        }
        if (page.items.size() == limit) page.next_cursor = std::to_string(last);
        return page;
      });
}

Future<Result<FeedPosition>> SqlLinkStore::feed_end() {
  return database_->read(
      [](Connection& connection) { return Result<FeedPosition>(FeedPosition(last_mark(connection))); });
}

}  // namespace linnet::sql
