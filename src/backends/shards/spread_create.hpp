#pragma once

#include "backends/shards/shard_set.hpp"

namespace linnet::postgres {

/// LinkWriter::create, for links that are on several shards. An outage may leave some of them made.
Future<Result<Outcomes>> create_across(ShardSet& shards, CreateBatch batch);

}  // namespace linnet::postgres
