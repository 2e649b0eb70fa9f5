#pragma once

#include <span>
#include <vector>

#include "backends/sqlite/links/link_table.hpp"
#include "links/model/creation.hpp"

namespace linnet::sqlite {

struct Creation {
  const LinkTable* table;
  CreateBatch batch;
};

/// LinkWriter::create for each in turn, inside a transaction. All have the same table.
std::vector<Result<Outcomes>> create_together(Connection& connection,
                                              std::span<const Creation* const> creations);

}  // namespace linnet::sqlite
