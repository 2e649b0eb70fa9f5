#pragma once

#include <string>

#include "backends/postgres/move_in.hpp"
#include "base/result.hpp"

namespace linnet {

/// Blocks while it moves a stopped server's links, accounts and clicks to PostgreSQL. Its files stay, marked
/// as moved.
Result<> move_to_postgres(const std::string& data_directory, const std::string& url,
                          const postgres::MoveProgress& progress);

}  // namespace linnet
