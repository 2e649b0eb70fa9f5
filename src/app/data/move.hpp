#pragma once

// The work of `linnet move`, which takes a server's data to another store. Both functions block.

#include "app/settings/settings.hpp"
#include "base/observe/progress.hpp"

namespace linnet {

/// Copies a stopped server's links, accounts and clicks to PostgreSQL. Its SQLite files stay, marked as
/// moved.
Result<> move_to_postgres(const std::string& data_directory, const std::string& url,
                          const ShowProgress& progress);

/// Moves the history of clicks to ClickHouse, from the store that the settings name. If that is the embedded
/// store, its server must be stopped.
Result<> move_to_clickhouse(const Settings& settings, const clickhouse::Url& url,
                            const ShowProgress& progress);

}  // namespace linnet
