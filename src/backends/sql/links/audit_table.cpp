#include "backends/sql/links/audit_table.hpp"

#include <fmt/core.h>

#include <limits>

namespace linnet::sql {

void add_to_audit(Connection& connection, const AuditEntry& entry) {
  static const std::string sql =
      fmt::format("INSERT INTO audit ({}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", audit_columns);
  connection.execute(sql, entry.workspace, entry.actor.id, entry.actor.at,
                     entry.action == link_created ? std::string_view() : entry.action, entry.link,
                     entry.record, entry.before, entry.after);
}

std::vector<AuditEntry> read_audit(Connection& connection, const AuditQuery& query) {
  const bool is_of_link = query.link != LinkId{};
  const std::uint64_t past =
      query.past > 0 || query.is_oldest_first ? query.past : std::numeric_limits<std::int64_t>::max();
  Query rows = connection.query(
      // The + keeps the workspace's index from being chosen over the link's.
      fmt::format("SELECT id, {} FROM audit WHERE {}workspace_id = ?1 AND id {} LIMIT ?4", audit_columns,
                  is_of_link ? "link_id = ?2 AND +" : "",
                  query.is_oldest_first ? "> ?3 ORDER BY id" : "< ?3 ORDER BY id DESC"),
      query.workspace, query.link, past, query.limit);
  return read_entries(rows);
}

std::vector<AuditEntry> read_entries(Query& rows) {
  std::vector<AuditEntry> entries;
  while (rows.next()) {
    entries.push_back({rows.read<std::uint64_t>(),
                       rows.read<WorkspaceId>(),
                       {rows.read<CallerId>(), rows.read<Instant>()},
                       rows.read<std::string>(),
                       rows.read<LinkId>(),
                       rows.read<std::uint64_t>(),
                       rows.read<std::string>(),
                       rows.read<std::string>()});
    if (entries.back().action.empty()) entries.back().action = link_created;
  }
  return entries;
}

}  // namespace linnet::sql
