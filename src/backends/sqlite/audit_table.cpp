#include "backends/sqlite/audit_table.hpp"

#include <fmt/core.h>

#include <limits>

namespace linnet::sqlite {

void add_to_audit(Connection& connection, const AuditEntry& entry) {
  connection.execute("INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", entry.workspace,
                     entry.actor.id, entry.actor.at, entry.action, entry.link, entry.record, entry.before,
                     entry.after);
}

std::vector<AuditEntry> read_audit(Connection& connection, const AuditQuery& query) {
  const bool is_of_link = query.link != LinkId{};
  const std::uint64_t past =
      query.past > 0 || query.is_oldest_first ? query.past : std::numeric_limits<std::int64_t>::max();
  Query rows = connection.query(
      fmt::format("SELECT * FROM audit INDEXED BY {} workspace_id = ?1 AND id {} LIMIT ?4",
                  is_of_link ? "audit_by_link WHERE link_id = ?2 AND" : "audit_by_workspace WHERE",
                  query.is_oldest_first ? "> ?3 ORDER BY id" : "< ?3 ORDER BY id DESC"),
      query.workspace, query.link, past, query.limit);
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
  }
  return entries;
}

}  // namespace linnet::sqlite
