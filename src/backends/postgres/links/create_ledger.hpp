#pragma once

#include "backends/postgres/links/link_table.hpp"
#include "backends/sql/links/create_transaction.hpp"

namespace linnet::postgres {

/// One caller's share of a commit.
struct Creation {
  const LinkTable* table;
  std::shared_ptr<const CreateBatch> batch;
  sql::Claiming claiming;
};

/// LinkWriter::create for many callers, inside a transaction, with one round trip to read and the commit's to
/// write.
std::vector<Result<Outcomes>> create_together(Connection& connection,
                                              std::span<const Creation* const> creations);

/// The earliest link that this database holds and that `can_be_reused`. For a scan.
Result<std::optional<Link>> find_reusable(Connection& connection, const LinkTable& table,
                                          const NewLink& wanted);

}  // namespace linnet::postgres
