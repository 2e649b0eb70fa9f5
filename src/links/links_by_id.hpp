#pragma once

#include <absl/container/flat_hash_map.h>

#include "base/async/future.hpp"
#include "links/model/link.hpp"

namespace linnet {

class LinkReader;

using LinksWithIds = absl::flat_hash_map<LinkId, Link>;

/// The links that clicks or audit entries mention. An id may be there many times, or be no link's.
Future<Result<LinksWithIds>> links_with(LinkReader& store, std::vector<LinkId> ids);

}  // namespace linnet
