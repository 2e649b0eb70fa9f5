#pragma once

#include "api/native/api_call.hpp"

namespace linnet::api {

/// The names of the list's filters.
std::vector<std::string_view> filter_names_and(std::initializer_list<std::string_view> others);

/// The list's filters, out of the query.
Result<LinkSearch> read_search(const ApiCall& call);
/// The same out of a JSON object.
Result<LinkSearch> read_search(const ApiCall& call, const Json& object);

/// ?sort=, ?count=, ?limit= and ?cursor=
Result<PageWanted> read_page_wanted(const ApiCall& call);

/// If-Match. A link's entity tag is its version.
SeenVersions read_seen_versions(const ApiCall& call);

/// The link that a route's {code} and ?domain= name.
Result<LinkName> named_link(const ApiCall& call);

}  // namespace linnet::api
