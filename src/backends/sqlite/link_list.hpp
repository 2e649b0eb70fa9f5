#pragma once

#include <span>

#include "backends/sqlite/link_table.hpp"

namespace linnet::sqlite {

/// What a connection must have for `list_links`.
std::span<const Function> list_functions();

/// LinkStore::list and LinkStore::scan_keys, inside a transaction.
Result<Page<Link>> list_links(Connection& connection, const LinkQuery& query);
Result<Page<LinkKey>> list_keys(Connection& connection, const LinkTable& table, std::string_view cursor,
                                std::size_t limit);

}  // namespace linnet::sqlite
