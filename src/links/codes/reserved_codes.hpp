#pragma once

#include <string_view>

namespace linnet {

/// Whether the service itself answers this path, given without its first slash. No link can have it.
bool is_route(std::string_view path);
/// The same, for the few that custom domains have too.
bool is_route_everywhere(std::string_view path);

/// Whether only an admin may take this code on the default domain: its first segment, in any letter case,
/// is a reserved word, a well-known brand or a country's code.
bool is_reserved_word(std::string_view code);

}  // namespace linnet
