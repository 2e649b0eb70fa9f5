#include "api/native/accounts/sign_in_cookies.hpp"
#include "api/native/accounts/user_json.hpp"
#include "api/native/cookies.hpp"
#include "api/routes.hpp"
#include "api/visitor/notice.hpp"

namespace linnet::api {
namespace {

Cookie ticket_cookie(const ApiCall& call) { return {"linnet_sign_in", call.bases.front()}; }

std::string return_url(const ApiCall& call) {
  return call.bases.front().origin() + call.bases.front().rest + "app/oidc/callback";
}

http::Response failure_page(const Error& error, const ApiCall& call) {
  return notice_response({.error = error.code,
                          .title = "You are not signed in",
                          .message = error.message,
                          .controls = onward_link(call.bases.front().rest + "app/")},
                         call.request.head());
}

Answer depart(const UseCases& use, const ApiCall& call) {
  const auto departure = co_await use.sign_in.depart(return_url(call));
  if (!departure) co_return failure_page(departure.error(), call);
  http::Response response = see_other(departure->url);
  ticket_cookie(call).set(response, departure->ticket, OidcClient::patience);
  co_return response;
}

Answer arrive(const UseCases& use, const ApiCall& call) {
  if (!call.parameter("error").empty())
    co_return failure_page(
        forbidden("The provider refused, with the error {}.", quote(call.parameter("error"))), call);
  OidcClient::Arrival arrival{return_url(call), std::string(ticket_cookie(call).read(call.request.head())),
                              std::string(call.parameter("state")), std::string(call.parameter("code"))};
  const Result<SignedIn> signed_in = co_await use.sign_in.arrive(call, std::move(arrival));
  if (!signed_in) co_return failure_page(signed_in.error(), call);
  http::Response response =
      with_session(see_other(call.bases.front().rest + "app/"), signed_in->session, signed_in->user, call);
  ticket_cookie(call).clear(response);
  co_return response;
}

}  // namespace

void add_oidc_routes(Routes& routes) {
  routes.add("GET", "/app/oidc/start", {.right = Right::none, .action = depart, .is_foreign = true});
  routes.add("GET", "/app/oidc/callback", {.right = Right::none, .action = arrive, .is_foreign = true});
}

}  // namespace linnet::api
