#pragma once

// The upkeep of segments: merging small ones, ageing old ones into roll-ups, and erasing links' clicks. Each
// function runs inside a transaction, and rewrites a few megabytes at most.

#include "backends/sql/clicks/segments.hpp"

namespace linnet::sql {

/// Implements SegmentStore::drop_expired: deletes old missed codes and visitor keys.
void drop_expired_rows(Connection& connection, const Retention& retention, Instant now);

/// Implements ClickStore::tidy: one step of erasing, or else ageing, converting or merging. Returns false if
/// nothing was due.
bool tidy_step(const Segments& segments, const Retention& retention, Instant now);

/// Records that the links' clicks are to be erased. `erase_step` does the work.
void start_erasing(Connection& connection, std::span<const LinkId> links, Instant now);
/// Goes on with an erasure, rewriting one segment at most. Returns false if no erasure was left. After a
/// crash, `tidy_step` finishes the work.
bool erase_step(const Segments& segments);

}  // namespace linnet::sql
