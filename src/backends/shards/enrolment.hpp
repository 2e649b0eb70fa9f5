// How a database becomes a shard, and is known for that one afterwards.

#pragma once

#include "backends/postgres/holdings.hpp"
#include "backends/postgres/stores.hpp"

namespace linnet::postgres {

/// For a `store.url` that leads to a shard.
Error not_the_home(ShardNumber number);

/// Blocks, and writes nothing. `unavailable` if the database is out of reach.
Result<> require_identity(const std::string& url, ShardIdentity identity, std::size_t place);

/// Blocks while it makes shards of the databases that are not yet, which must be empty. The URLs of those
/// that are must come first, in their order. Gives them all. Throws Failure.
Result<std::vector<Registration>> enrol(Connection& at_home, ShardIdentity identity, const CodeScheme& scheme,
                                        const std::vector<ShardUrls>& urls);

}  // namespace linnet::postgres
