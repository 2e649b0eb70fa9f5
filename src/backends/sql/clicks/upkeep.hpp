#pragma once

// What rewrites segments. Each function runs inside a transaction, and rewrites a few megabytes at most.

#include "backends/sql/clicks/segments.hpp"

namespace linnet::sql {

/// SegmentStore::drop_expired.
void drop_expired_rows(Connection& connection, const Retention& retention, Instant now);

/// ClickStore::tidy.
bool tidy_step(const Segments& segments, const Retention& retention, Instant now);

/// Notes that links' rows are to go.
void start_erasing(Connection& connection, std::span<const LinkId> links, Instant now);
/// False if no link's rows were left to go. After a crash, `tidy_step` goes on with them.
bool erase_step(const Segments& segments);

}  // namespace linnet::sql
