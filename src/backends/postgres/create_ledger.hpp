#pragma once

#include "backends/postgres/link_table.hpp"
#include "backends/sql/create_transaction.hpp"

namespace linnet::postgres {

/// LinkStore::create for many callers, inside a transaction, with one round trip to read and the commit's to
/// write.
std::vector<Result<sql::Outcomes>> create_together(Connection& connection, const LinkTable& table,
                                                   std::span<const CreateBatch* const> batches);

}  // namespace linnet::postgres
