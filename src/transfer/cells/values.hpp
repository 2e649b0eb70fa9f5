#pragma once

// Cells as people and other programs spell them. Each function takes UTF-8.

#include <string>
#include <string_view>
#include <vector>

#include "base/json/json.hpp"
#include "links/model/link.hpp"

namespace linnet::transfer {

/// Also without the spaces that do not break and that have no width.
std::string_view strip(std::string_view text);

/// Whether it is a way of saying that there is nothing, such as NULL or n/a.
bool says_nothing(std::string_view text);

/// A whole number, whose digits may be grouped in any usual way.
Result<std::uint64_t> parse_count(std::string_view text);
Result<bool> parse_truth(std::string_view text);
Result<LinkStatus> parse_foreign_status(std::string_view cell);

/// A JSON array, or texts between separators. With a separator of zero, it is the first of | , and ; that is
/// there.
std::vector<std::string> parse_list(std::string_view text, char separator);

}  // namespace linnet::transfer
