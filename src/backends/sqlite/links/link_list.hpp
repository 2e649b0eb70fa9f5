#pragma once

#include <span>

#include "backends/sqlite/links/link_table.hpp"

namespace linnet::sqlite {

/// What a connection must have for `list_links`.
std::span<const Function> list_functions();

/// LinkStore::list, inside a transaction.
Result<Page<Link>> list_links(Connection& connection, const LinkQuery& query);

}  // namespace linnet::sqlite
