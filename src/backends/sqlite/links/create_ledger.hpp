#pragma once

#include "backends/sql/links/create_transaction.hpp"
#include "backends/sqlite/links/link_table.hpp"

namespace linnet::sqlite {

/// LinkWriter::create, inside a transaction.
Result<Outcomes> create_links(Connection& connection, const LinkTable& table, const CreateBatch& batch);

}  // namespace linnet::sqlite
