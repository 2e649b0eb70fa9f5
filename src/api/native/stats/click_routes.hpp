#pragma once

#include "accounts/accounts.hpp"
#include "api/native/api_call.hpp"
#include "clicks/store/click_store.hpp"
#include "links/link_service.hpp"

namespace linnet::api {

/// The calls that list and erase a link's raw clicks. The arguments must outlive the routes.
void add_click_routes(Routes& routes, LinkService& links, ClickStore& clicks, Accounts& accounts);

/// All of a link's, with an entry in the audit log. The arguments must outlive the answer.
Future<Result<>> erase_clicks(const Link& link, const ApiCall& call, LinkService& links, ClickStore& clicks,
                              Accounts& accounts);

}  // namespace linnet::api
