#pragma once

#include <string>
#include <vector>

#include "base/json/json.hpp"

namespace linnet::cli {

/// An object's members that are not empty, one to a line.
std::string field_table(const Json& object);

/// A list's "items", with a column for each of these members.
std::string item_table(const Json& list, const std::vector<std::string>& columns);

}  // namespace linnet::cli
