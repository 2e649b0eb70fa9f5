#pragma once

#include "backends/postgres/links/link_table.hpp"

namespace linnet::postgres {

/// LinkStore::list, inside a transaction. A cursor means the same on every shard.
Result<Page<Link>> list_links(Connection& connection, const LinkTable& table, const LinkQuery& query);

/// One page of those that the shards gave for a query.
Page<Link> merge_pages(std::vector<Page<Link>> pages, const LinkQuery& query);

}  // namespace linnet::postgres
