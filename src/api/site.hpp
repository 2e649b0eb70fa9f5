#pragma once

#include <memory>

#include "api/base_url.hpp"
#include "api/native/native_api.hpp"
#include "api/node_role.hpp"
#include "api/visitor/service_pages.hpp"
#include "api/visitor/tls_pages.hpp"
#include "api/visitor/visitor_routes.hpp"
#include "http/handler.hpp"

namespace linnet::api {

/// What one HTTP thread serves: links, the service's own pages and the API.
std::unique_ptr<http::Handler> make_site(NodeRole role, const BaseUrl& base_url, const Accounts& accounts,
                                         VisitorRoutes visitors, const ServicePages& pages,
                                         TlsPages& tls_pages, NativeApi& api);

/// What the metrics' own listener serves, to anyone: /metrics and the health checks.
std::unique_ptr<http::Handler> make_metrics_site(const Metrics& metrics, const ServicePages& pages);

}  // namespace linnet::api
