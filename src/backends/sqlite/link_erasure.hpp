#pragma once

#include "backends/sqlite/link_table.hpp"

namespace linnet::sqlite {

/// LinkStore::erase, inside a transaction.
ErasureStep erase_links(Connection& connection, const LinkTable& table, const ErasureQuery& query,
                        const Actor& actor);

}  // namespace linnet::sqlite
