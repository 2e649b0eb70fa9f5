// The row of the table `store`, which says how codes are made.

#pragma once

#include "backends/sql/database.hpp"
#include "links/codes/code_format.hpp"

namespace linnet::sql {

/// Nothing in a store that is new. Both of these run inside a transaction.
Result<std::optional<CodeScheme>> read_scheme(Connection& connection);
void write_scheme(Connection& connection, const CodeScheme& scheme);

/// Blocks. A new store gets `format` and a random key. An older one must match it, unless it is absent.
Result<CodeScheme> settle_scheme(Database& database, const std::optional<CodeFormat>& format);

}  // namespace linnet::sql
