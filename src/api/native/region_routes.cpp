#include "api/native/region_routes.hpp"

#include "base/crypto.hpp"

namespace linnet::api {
namespace {

Answer serve_region(const RegionDesk& desk, ApiCall& call) {
  if (!secrets_match(call.request.head().field("Authorization"), "Bearer " + desk.key))
    co_return make_error(ErrorCode::unauthorized, "Only a node with the same store.url can call this.");
  call.request.body().charge_to_nobody();
  auto body = co_await call.request.body().read_all(desk.max_body_bytes);
  if (!body) co_return body.error();
  auto reply = co_await desk.answer(std::move(*body));
  if (!reply) co_return reply.error();
  co_return http::Response(200, "application/octet-stream", std::move(*reply));
}

}  // namespace

void add_region_routes(Routes& routes, RegionDesk desk) {
  const std::string_view path = desk.path;
  routes.add("POST", path, {Right::none, {}, std::bind_front(serve_region, std::move(desk)), true});
}

}  // namespace linnet::api
