#include "backends/sql/links/link_erasure.hpp"
#include "backends/sql/delivery_scrub.hpp"

namespace linnet::sql {
namespace {

Link tombstone_of(const Link& link, Instant now) {
  return {.id = link.id,
          .domain = link.domain,
          .workspace = link.workspace,
          .creator = link.creator,
          .code = link.code,
          .target = TargetUrl::trusted(""),
          .lifecycle = {.is_deleted = true},
          .created_at = link.created_at,
          .updated_at = now,
          .version = link.version + 1};
}

}  // namespace

void scrub_records_of(Connection& connection, LinkId id) {
  connection.execute("UPDATE audit SET before = '', after = '' WHERE link_id = ?", id);
  connection.execute("DELETE FROM reports WHERE link_id = ?", id);
  connection.execute("DELETE FROM scans WHERE link_id = ?", id);
}

ErasureStep erase_links(Connection& connection, const LinkTable& table, const ErasureQuery& query,
                        const Actor& actor) {
  // No index leads to them, and creates wait behind each step.
  constexpr std::size_t most_looked_at = 20'000;
  constexpr std::size_t most_erased = 500;
  ErasureStep step;
  std::vector<LinkId> ids;
  for (Query rows = connection.query(
           fmt::format(
               "SELECT id, workspace_id, creator_id FROM links WHERE id > ? AND {} <> 0 ORDER BY id LIMIT ?",
               table.held()),
           query.past, most_looked_at);
       ids.size() < most_erased && rows.next();) {
    const auto id = rows.read<LinkId>();
    const auto workspace = rows.read<WorkspaceId>();
    if (query.workspace == workspace || query.creator == rows.read<CallerId>()) ids.push_back(id);
    step.past = id;
  }
  for (const LinkId id : ids) {
    const std::optional<Link> link = link_with_id(connection, id);
    if (!link || link->is_alias()) continue;
    step.links.push_back(link->is_erased() ? *link : tombstone_of(*link, actor.at));
    if (link->is_erased()) continue;
    scrub_records_of(connection, id);
    table.update(connection, *link, step.links.back(), actor);
  }
  if (!step.past) {
    connection.execute(
        "DELETE FROM claims WHERE lapses_at IS NOT NULL AND (workspace_id = ? OR creator_id = ?)",
        query.workspace, query.creator);
    connection.execute("DELETE FROM claims WHERE kind = ? AND (scope = ? OR creator_id = ?)",
                       ClaimKind::external_id, query.workspace, query.creator);
    // These are of its accounts, and of the links that have moved out of it.
    connection.execute(
        "UPDATE audit SET before = '', after = '' WHERE workspace_id = ? AND (before <> '' OR after <> '')",
        query.workspace);
    if (query.creator) empty_deliveries_of_erased_links(connection);
    connection.ask_for_empty_log();
  }
  return step;
}

}  // namespace linnet::sql
