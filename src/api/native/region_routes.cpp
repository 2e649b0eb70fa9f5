#include "api/native/region_routes.hpp"

#include "base/crypto/crypto.hpp"

namespace linnet::api {
namespace {

Answer serve_region(const RegionRpc& rpc, const UseCases& /*use*/, ApiCall& call) {
  if (!secrets_match(call.request.head().field("Authorization"), "Bearer " + rpc.key))
    co_return make_error(ErrorCode::unauthorized,
                         "Only a node with the same store.url, and of a version that speaks the same "
                         "protocol, can call this.");
  call.request.body().charge_to_nobody();
  CO_TRY_ASSIGN(auto body, co_await call.request.body().read_all(rpc.max_body_bytes));
  CO_TRY_ASSIGN(auto reply, co_await rpc.answer(std::move(body)));
  co_return http::Response(200, "application/octet-stream", std::move(reply));
}

}  // namespace

void add_region_routes(Routes& routes, RegionRpc rpc) {
  const std::string_view path = rpc.path;
  routes.add("POST", path, {Right::none, {}, std::bind_front(serve_region, std::move(rpc)), true});
}

}  // namespace linnet::api
