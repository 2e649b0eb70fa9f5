// What changes the tables, but for new clicks. Each function blocks, throws Failure, and can safely be
// repeated or run twice at once.

#pragma once

#include <functional>
#include "backends/clickhouse/client.hpp"
#include "clicks/store/segment_store.hpp"

namespace linnet::clickhouse {

/// Gives each table the TTL of its tier, unless it has it.
void apply_retention(Client& client, const Retention& retention);

/// Rolls up one day's new clicks. False if none were due.
bool roll_up_step(Client& client, Instant now);
/// Call when none are. It hides what `retention` no longer keeps, and if it `may_seal`, seals the days that
/// are old enough.
void age(Client& client, const Retention& retention, Instant now, bool may_seal);

/// ClickStore::erase, but for the links' totals.
void erase_links(Client& client, const std::vector<LinkId>& links, Instant now);
/// Repeats one erasure that is a few minutes old, for what was being stored or rolled up at the time, and has
/// its rows leave the disk. False if there is none.
bool finish_an_erasure(Client& client);

/// Hands `keep` the totals of the links whose clicks have changed since it last succeeded, a part at a time.
Result<> refresh_totals(Client& client, const std::function<Result<>(std::vector<LinkTotals>)>& keep);

}  // namespace linnet::clickhouse
