#pragma once

// What a rule's conditions may say, and who meets them.

#include <string_view>

#include "base/result.hpp"
#include "links/model/link_options.hpp"

namespace linnet {

/// Checks all but the target.
Result<> check_conditions(const Rule& rule);

/// desktop, mobile, tablet, tv or console. Empty if the user agent does not tell.
std::string_view device_of(std::string_view user_agent);

/// Each takes one of a rule's lists, which is not empty.
bool lists(std::string_view list, std::string_view item);
bool lists_system(std::string_view systems, std::string_view user_agent);
/// By the language that an Accept-Language field prefers most. "es" is met by "es-MX", but not the other way
/// round.
bool lists_language(std::string_view languages, std::string_view accept_language);

}  // namespace linnet
