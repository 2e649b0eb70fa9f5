#pragma once

#include "backends/sql/link_table.hpp"

namespace linnet::sql {

/// LinkStore::erase, inside a transaction.
ErasureStep erase_links(Connection& connection, const LinkTable& table, const ErasureQuery& query,
                        const Actor& actor);

}  // namespace linnet::sql
