#pragma once

#include "accounts/accounts.hpp"
#include "api/native/api_call.hpp"
#include "clicks/stats/stats_service.hpp"
#include "links/link_service.hpp"

namespace linnet::api {

/// What other shorteners' APIs are layered over. All of it must outlive their routes.
struct Core {
  LinkService& links;
  ClickStore& clicks;
  Accounts& accounts;
};

void add_shlink_routes(Routes& routes, const Core& core);
/// `sealing_key` opens the secrets of the keys that sign.
void add_yourls_routes(Routes& routes, const Core& core, const std::string& sealing_key);

}  // namespace linnet::api
