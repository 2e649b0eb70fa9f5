#pragma once

#include <map>

#include "backends/shards/session.hpp"
#include "base/observe/progress.hpp"

namespace linnet::postgres {

/// Blocks while it copies slots, compares the copy, and hands them over. Gives how many links they had at the
/// last comparison. Throws Failure, after which it can be run again, and copies only what is missing.
///
/// Writes go on meanwhile, but for the moment of the hand-over. That happens in the one commit on `from` that
/// says where the slots have gone: until then the copy counts for nothing.
std::uint64_t transfer_slots(Session& from, Session& to, const SlotMask& slots, const ShowProgress& progress);

/// Blocks while it deletes the rows that a database does not hold, each link only after seeing it on its
/// holder.
void clear_strays(Session& shard, const SlotMap& map, std::map<ShardNumber, Session>& sessions,
                  const ShowProgress& progress);

}  // namespace linnet::postgres
