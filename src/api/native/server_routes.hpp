#pragma once

#include "api/native/api_call.hpp"
#include "base/observe/metrics.hpp"

namespace linnet::api {

/// The calls about the server itself. It lists only the routes that were added before it. The arguments must
/// outlive the routes.
void add_server_routes(Routes& routes, std::string_view version, const Metrics& metrics);

}  // namespace linnet::api
