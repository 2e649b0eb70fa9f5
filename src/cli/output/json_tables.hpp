#pragma once

// The API's JSON answers as tables, for the terminal.

#include <string>
#include <vector>

#include "base/json/json.hpp"

namespace linnet::cli {

/// A table of an object's members, one to a line, without the empty ones.
std::string field_table(const Json& object);

/// A table of the "items" in `list`, with a column for each member that `columns` names.
std::string item_table(const Json& list, const std::vector<std::string>& columns);

}  // namespace linnet::cli
