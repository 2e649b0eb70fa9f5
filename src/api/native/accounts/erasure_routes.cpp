#include "api/native/listing.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

Answer erase_workspace(const UseCases& use, ApiCall& call) {
  return when_done(use.erase_accounts.erase_workspace(call, call.arguments.front()));
}

Answer erase_user(const UseCases& use, ApiCall& call) {
  const std::string_view links = call.parameter("links");
  if (!links.empty() && links != "erase" && links != "keep")
    co_return invalid("\"links\" must be erase or keep.");
  const TheirLinks fate = links == "keep" ? TheirLinks::keep : TheirLinks::erase;
  co_return co_await when_done(use.erase_accounts.erase_user(call, call.arguments.front(), fate));
}

}  // namespace

void add_erasure_routes(Routes& routes) {
  routes.add("DELETE", "/api/v1/workspaces/{name}", {Right::administer, {}, erase_workspace});
  routes.add("DELETE", "/api/v1/users/{id}", {Right::administer, {"links"}, erase_user});
}

}  // namespace linnet::api
