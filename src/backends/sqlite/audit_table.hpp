#pragma once

// Everything here runs inside a transaction.

#include "backends/sqlite/connection.hpp"
#include "links/audit.hpp"

namespace linnet::sqlite {

void add_to_audit(Connection& connection, const AuditEntry& entry);
std::vector<AuditEntry> read_audit(Connection& connection, const AuditQuery& query);

}  // namespace linnet::sqlite
