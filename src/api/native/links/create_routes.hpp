#pragma once

#include "api/native/api_call.hpp"
#include "clicks/store/click_store.hpp"
#include "links/link_service.hpp"

namespace linnet::api {

/// The calls that create links. The arguments must outlive the routes.
void add_create_routes(Routes& routes, LinkService& links, ClickStore& clicks);

}  // namespace linnet::api
