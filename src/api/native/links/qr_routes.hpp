#pragma once

#include "api/native/api_call.hpp"
#include "links/link_service.hpp"

namespace linnet::api {

/// The arguments must outlive the routes.
void add_qr_routes(Routes& routes, LinkService& links);

}  // namespace linnet::api
