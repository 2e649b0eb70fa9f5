#pragma once

#include "backends/postgres/link_table.hpp"

namespace linnet::postgres {

/// LinkStore::list, inside a transaction.
Result<Page<Link>> list_links(Connection& connection, const LinkQuery& query);

}  // namespace linnet::postgres
