#pragma once

#include "backends/sql/clicks/segments.hpp"
#include "backends/sql/clicks/totals.hpp"
#include "clicks/store/outbox.hpp"

namespace linnet::sql {

std::uint64_t read_fold_mark(Connection& connection, std::uint64_t run);

/// ClickStore::fold, inside a transaction. It only adds: a segment for each day that the clicks are of.
std::uint64_t fold_shipment(const Segments& segments, const Totals& totals, const Shipment& shipment);

}  // namespace linnet::sql
