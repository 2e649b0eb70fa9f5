#include "api/native/server_routes.hpp"

#include "api/responses.hpp"
#include "api/visitor/service_pages.hpp"

namespace linnet::api {
namespace {

Answer describe(std::string_view version, const std::shared_ptr<std::vector<std::string>>& calls,
                const ApiCall& call) {
  const WebUrl& base = call.bases.front();
  JsonWriter out;
  out.begin_object().name("version").string(version).name("base_url").string(base.text());
  co_return json_response(200, out.name("calls").strings(*calls).end_object().take());
}

Answer measure(const Metrics* metrics, const ApiCall& /*call*/) { co_return metrics_response(*metrics); }

}  // namespace

void add_server_routes(Routes& routes, std::string_view version, const Metrics& metrics) {
  const auto calls = std::make_shared<std::vector<std::string>>();
  routes.add("GET", "/api/v1/server", {Right::known, {}, std::bind_front(describe, version, calls)});
  routes.add("GET", "/metrics", {Right::administer, {}, std::bind_front(measure, &metrics)});
  *calls = routes.names();
}

}  // namespace linnet::api
