#pragma once

#include "backends/shards/shard_set.hpp"

namespace linnet::postgres {

/// A link's audit entry commits with it, on its shard. This brings some of them into the log at home, each
/// once, however many nodes call. True if there may be more. A shard that is down holds up no other, but is
/// an error once those have no more.
Future<Result<bool>> relay_audit(ShardSet& shards);

/// For a caller who expects their last change in the log. It gives up on a long backlog, and in another
/// region.
Future<Done> relay_recent_audit(ShardSet& shards);

/// Until it has caught up.
Future<Result<>> relay_all_audit(ShardSet& shards);

/// The accounts at home, whose audit entries come after those of the links that were changed before.
std::unique_ptr<AccountStore> make_ordered_accounts(ShardSet& shards);

}  // namespace linnet::postgres
