#pragma once

// Everything here runs inside a transaction.

#include "backends/sql/connection.hpp"
#include "links/model/audit.hpp"

namespace linnet::sql {

/// All but the id, which the table gives.
inline constexpr std::string_view audit_columns =
    "workspace_id, actor_id, at, action, link_id, record_id, before, after";

/// Nearly every entry has this action, so an action that is stored as the empty text means it.
inline constexpr std::string_view link_created = "link.created";

void add_to_audit(Connection& connection, const AuditEntry& entry);
/// Each row has the id, and then `audit_columns`.
std::vector<AuditEntry> read_entries(Query& rows);
std::vector<AuditEntry> read_audit(Connection& connection, const AuditQuery& query);

}  // namespace linnet::sql
