// One workspace's links and their changes, read by indexes that start with the workspace, so that no other's
// size matters. Everything here runs inside a transaction.
#pragma once

#include "backends/sql/links/link_table.hpp"
#include "links/store/link_catalog.hpp"

namespace linnet::sql {

/// LinkCatalog::by_age.
Result<std::vector<Link>> read_by_age(Connection& connection, const LinkTable& table, const AgeQuery& query);

/// LinkCatalog::changes_in, as far as this database's audit log tells.
LinkChanges read_link_changes(Connection& connection, WorkspaceId workspace,
                              const std::optional<AuditMark>& after);

/// The same for a shard, whose log has only the entries that are on their way home: all of those, with no
/// mark.
LinkChanges read_waiting_changes(Connection& connection, WorkspaceId workspace);

}  // namespace linnet::sql
