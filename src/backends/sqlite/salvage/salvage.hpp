#pragma once

#include <functional>
#include <set>

#include "backends/sqlite/snapshots.hpp"

namespace linnet::sqlite {

/// Is told of each loss, in a line for a person to read.
using NoteLoss = std::function<void(const std::string&)>;
/// Mends what depends on the rows that were lost, given the tables that may have lost some. Throws Failure.
using Repair = std::function<void(Connection&, const std::set<std::string>& damaged_tables)>;

/// Makes a sound database of the current version from all the rows that can be read in a snapshot of a
/// damaged one. Gives a file with no name in `folder`. `repair` may be null. It blocks.
Result<Descriptor> salvage(const Descriptor& snapshot, const Schema& schema, const std::string& folder,
                           const Repair& repair, const NoteLoss& note);

}  // namespace linnet::sqlite
