#pragma once

#include <string>

#include "base/async/future.hpp"
#include "links/model/link_query.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// Narrows a filter to some links.
void keep_only(LinkFilter& filter, std::vector<LinkId> ids);

/// Narrows a filter by a search, which is UTF-8. A word that is a short URL of the caller's means just that
/// link. The arguments must outlive the answer.
Future<Result<>> add_search(LinkFilter& filter, std::string_view text, const CallContext& call,
                            LinkReader& store);

}  // namespace linnet
