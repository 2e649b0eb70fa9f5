#pragma once

#include "app/settings/settings.hpp"
#include "base/observe/progress.hpp"

namespace linnet {

/// Blocks while it moves a stopped server's links, accounts and clicks to PostgreSQL. Its files stay, marked
/// as moved.
Result<> move_to_postgres(const std::string& data_directory, const std::string& url,
                          const ShowProgress& progress);

/// Blocks while it moves the history of clicks to ClickHouse, from the store that the settings name. A server
/// on the embedded one must be stopped.
Result<> move_to_clickhouse(const Settings& settings, const clickhouse::Url& url,
                            const ShowProgress& progress);

}  // namespace linnet
