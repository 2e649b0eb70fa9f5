// What local lists say of a host or an alias, with no network request. Any thread may call.

#pragma once

#include <string>
#include <string_view>

namespace linnet {

/// The part of a host that somebody registers, such as example.co.uk, by the Public Suffix List.
std::string registrable_domain(std::string_view host);

bool is_shortener(std::string_view host);

/// Whether an alias's first segment is a name on Simple Icons' list of brands, in any letter case and with
/// any - and _.
bool is_listed_brand(std::string_view alias);

}  // namespace linnet
