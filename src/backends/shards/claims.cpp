#include "backends/shards/claims.hpp"

#include <algorithm>

namespace linnet::postgres {

Future<std::vector<Result<ClaimOutcome>>> claim_across(ShardSet& shards, std::vector<ClaimRequest> requests,
                                                       Instant now) {
  std::vector<Slot> slots(requests.size());
  std::ranges::transform(requests, slots.begin(), slot_of_claim, &ClaimRequest::key);
  return shards.on_holders_of<ClaimOutcome>(
      std::move(slots),
      [requests = std::move(requests), now](Shard& shard, const std::vector<std::size_t>& places) {
        return shard.claim(items_at(requests, places), now);
      });
}

Future<std::vector<Result<ClaimOutcome>>> holders_across(ShardSet& shards, std::vector<ClaimKey> keys,
                                                         Instant now) {
  std::vector<Slot> slots(keys.size());
  std::ranges::transform(keys, slots.begin(), slot_of_claim);
  return shards.on_holders_of<ClaimOutcome>(
      std::move(slots), [keys = std::move(keys), now](Shard& shard, const std::vector<std::size_t>& places) {
        return shard.holders(items_at(keys, places), now);
      });
}

}  // namespace linnet::postgres
