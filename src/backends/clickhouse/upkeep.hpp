// The upkeep of ClickHouse's tables: roll-ups, retention, erasure and links' totals. Each function blocks,
// throws Failure, and can safely be repeated or run twice at once.

#pragma once

#include <functional>

#include "backends/clickhouse/client.hpp"
#include "clicks/store/segment_store.hpp"

namespace linnet::clickhouse {

/// Sets each table's TTL from `retention`, unless the table has that TTL already.
void apply_retention(Client& client, const Retention& retention);

/// Rolls up one day's new clicks. False if none were due.
bool roll_up_step(Client& client, Instant now);
/// Hides what `retention` no longer keeps. With `may_seal`, also seals the days that are old enough, which
/// closes them to new clicks. Call once `roll_up_step` has returned false.
void age(Client& client, const Retention& retention, Instant now, bool may_seal);

/// Does the part of ClickStore::erase that is in ClickHouse. The links' totals are left to the caller.
void erase_links(Client& client, const std::vector<LinkId>& links, Instant now);
/// The second pass of one erasure that is a few minutes old: deletes the rows that were being stored or
/// rolled up during the first pass, and removes the deleted rows from the disk. Returns false if none is due.
bool finish_an_erasure(Client& client);

/// Passes `keep` the totals of the links whose clicks have changed since the last successful refresh, a part
/// at a time.
Result<> refresh_totals(Client& client, const std::function<Result<>(std::vector<LinkTotals>)>& keep);

}  // namespace linnet::clickhouse
