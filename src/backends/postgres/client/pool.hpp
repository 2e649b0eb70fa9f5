#pragma once

#include "backends/postgres/client/connection.hpp"
#include "backends/postgres/slot_map.hpp"
#include "backends/postgres/stores.hpp"

namespace linnet::postgres {

/// What a pool of connections to PostgreSQL is for.
enum class Purpose : std::uint8_t { links, clicks, coordination, replica };

/// Makes a pool, which any thread may use. Each purpose has connections, queues and a breaker of its own, so
/// that none waits behind another.
std::unique_ptr<sql::Database> make_pool(Purpose purpose, const StoreOptions& options, const Log& log,
                                         Metrics& metrics, ShardNumber shard = home);

}  // namespace linnet::postgres
