#pragma once

// Folding: adding a shipment of batches from a node's outbox to the click store. Everything here runs inside
// a transaction.
//
// A batch is named by the outbox's `run` and a rising sequence number. The run's fold mark is the last
// sequence number that was folded, and is written in the same transaction as the clicks. So a batch that is
// sent again after a crash is skipped, and each click counts once.

#include "backends/sql/clicks/segments.hpp"
#include "backends/sql/clicks/totals.hpp"
#include "clicks/store/outbox.hpp"

namespace linnet::sql {

std::uint64_t read_fold_mark(Connection& connection, std::uint64_t run);

/// Implements ClickStore::fold, and returns the number of clicks in the new batches. It rewrites no segment,
/// and adds one for each day that the clicks are of.
std::uint64_t fold_shipment(const Segments& segments, const Totals& totals, const Shipment& shipment);

}  // namespace linnet::sql
