#pragma once

// Salvage: making a sound database out of a damaged one.
//
// SQLite's own queries stop at the first damaged page, so a PageReader takes the rows straight from a
// snapshot's pages: first those that each table's tree still reaches, and then those on orphan pages, which
// the damage has cut off. The rows go into a new database, a Repair mends what depended on the lost rows, and
// each loss is reported. The original file is never written.

#include <functional>
#include <set>

#include "backends/sqlite/snapshots.hpp"

namespace linnet::sqlite {

/// Receives a description of each loss, as a line for a person to read.
using NoteLoss = std::function<void(const std::string&)>;
/// Mends what depends on the rows that were lost, given the tables that may have lost some. Throws Failure.
using Repair = std::function<void(Connection&, const std::set<std::string>& damaged_tables)>;

/// Makes a sound database of the current version from all the rows that can be read in a snapshot of a
/// damaged one. Returns an unnamed temporary file in `folder`. `repair` may be null. Blocks.
Result<Descriptor> salvage(const Descriptor& snapshot, const Schema& schema, const std::string& folder,
                           const Repair& repair, const NoteLoss& note);

}  // namespace linnet::sqlite
