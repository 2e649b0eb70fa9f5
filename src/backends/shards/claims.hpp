#pragma once

#include "backends/shards/shard_set.hpp"

namespace linnet::postgres {

/// NameClaims::claim, each request on the shard that holds its name. A shard that is down fails only its own.
Future<std::vector<Result<ClaimOutcome>>> claim_across(ShardSet& shards, std::vector<ClaimRequest> requests,
                                                       Instant now);
/// NameClaims::holders, in the same way.
Future<std::vector<Result<ClaimOutcome>>> holders_across(ShardSet& shards, std::vector<ClaimKey> keys,
                                                         Instant now);

}  // namespace linnet::postgres
