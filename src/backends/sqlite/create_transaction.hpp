#pragma once

#include <optional>
#include <vector>

#include "backends/sqlite/link_table.hpp"

namespace linnet::sqlite {

/// LinkStore::create, inside a transaction.
Result<std::vector<std::optional<Created>>> create_links(Connection& connection, const LinkTable& table,
                                                         const CreateBatch& batch);

}  // namespace linnet::sqlite
