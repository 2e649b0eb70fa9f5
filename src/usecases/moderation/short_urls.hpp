#pragma once

#include "base/async/future.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// The link, in any workspace, that a short URL names. Whoever has the URL could learn as much by following
/// it.
Future<Result<Link>> link_at(LinkReader& store, const CallContext& call, std::string short_url);

}  // namespace linnet
