#pragma once

#include "backends/sql/links/link_table.hpp"
#include "links/store/link_upkeep.hpp"

namespace linnet::sql {

/// Takes what an erased link was out of the audit log, the reports and the scans.
void scrub_records_of(Connection& connection, LinkId id);

/// LinkUpkeep::erase, inside a transaction.
ErasureStep erase_links(Connection& connection, const LinkTable& table, const ErasureQuery& query,
                        const Actor& actor);

}  // namespace linnet::sql
