// A claim says which link a key stands for, and is made on the key's own shard before that link is. Whoever
// reads one makes sure of its link before relying on it, so a call that was cut short is finished by the
// next.

#pragma once

#include "backends/shards/shard_set.hpp"

namespace linnet::postgres {

/// For each item: the link that its key stands for, if any. It is a replay unless this call proposed it.
using Claims = sql::Outcomes;

/// Records each proposal whose item has no claim yet, and answers with all claims. The items' own links are
/// not looked at.
Future<Result<Claims>> claim(ShardSet& shards, CreateBatch batch, Claims proposals);

/// Puts a proposal in place of the claim of the batch's only item. False unless that was on `expected`, which
/// is zero for none.
Future<Result<bool>> swap_claim(ShardSet& shards, CreateBatch batch, LinkId expected, Link proposal);

/// For claims whose code turned out to be taken.
Future<Result<>> release_claims(ShardSet& shards, CallerId caller, std::string key,
                                std::vector<LinkId> links);

/// LinkStore::claim_stems, each on its stem's own shard. Such a claim stays, even if its link is never made.
Future<std::vector<Result<StemHolder>>> claim_stems(ShardSet& shards, std::vector<Link> links,
                                                    Claimant claimant);

}  // namespace linnet::postgres
