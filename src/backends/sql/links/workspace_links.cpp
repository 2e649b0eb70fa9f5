#include "backends/sql/links/workspace_links.hpp"

#include "backends/sql/links/link_row.hpp"

namespace linnet::sql {
namespace {

constexpr std::string_view select_marks = "SELECT id, at, link_id, action FROM audit WHERE workspace_id = ?";

AuditMark read_mark(Query& row) {
  return {row.read<std::uint64_t>(), row.read<Instant>(), row.read<LinkId>()};
}

void take_change(Query& row, LinkChanges& changes) {
  changes.mark = read_mark(row);
  if (changes.mark.link != LinkId{}) changes.links.push_back(changes.mark.link);
  if (row.read<std::string_view>() == "link.erased") changes.voids_copies = true;
}

}  // namespace

Result<std::vector<Link>> read_by_age(Connection& connection, const LinkTable& table, const AgeQuery& query) {
  table.hold_to_indexes(connection);
  table.reuse_plans(connection);
  Query rows =
      connection.query(fmt::format("SELECT {0} FROM links WHERE workspace_id = ? AND (created_at, id) {1} "
                                   "(?, {2}) AND {3} <> 0 ORDER BY created_at {4}, id {4} LIMIT ?",
                                   link_columns(), query.is_descending ? '<' : '>', table.id_parameter(),
                                   table.held(), query.is_descending ? "DESC" : "ASC"),
                       query.workspace, query.past.created_at, query.past.id, query.limit);
  TRY(table.check_share(connection));
  std::vector<Link> links;
  while (rows.next()) links.push_back(read_link(rows));
  return links;
}

LinkChanges read_link_changes(Connection& connection, WorkspaceId workspace,
                              const std::optional<AuditMark>& after) {
  constexpr std::size_t most_entries = 1000;
  LinkChanges changes;
  if (!after) {
    Query last = connection.query(fmt::format("{} ORDER BY id DESC LIMIT 1", select_marks), workspace);
    if (last.next()) changes.mark = read_mark(last);
    return changes;
  }
  changes.mark = *after;
  Query rows = connection.query(fmt::format("{} AND id >= ? ORDER BY id LIMIT ?", select_marks), workspace,
                                after->id, most_entries + 1);
  if (after->id != 0 && (!rows.next() || read_mark(rows) != *after)) return {.voids_copies = true};
  std::size_t count = 0;
  for (; rows.next(); ++count) take_change(rows, changes);
  changes.has_more = count >= most_entries;
  return changes;
}

LinkChanges read_waiting_changes(Connection& connection, WorkspaceId workspace) {
  LinkChanges changes;
  for (Query rows = connection.query(select_marks, workspace); rows.next();) take_change(rows, changes);
  return changes;
}

}  // namespace linnet::sql
