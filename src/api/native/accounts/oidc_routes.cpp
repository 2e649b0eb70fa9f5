#include "api/native/accounts/account_routes.hpp"
#include "api/native/accounts/user_json.hpp"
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

Answer depart(OidcClient* oidc, const ApiCall& call) {
  const auto departure = co_await oidc->depart(return_url(call));
  if (!departure) co_return failure_page(departure.error(), call);
  http::Response response = see_other(departure->url);
  ticket_cookie(call).set(response, departure->ticket, OidcClient::patience);
  co_return response;
}

Answer arrive(Accounts* accounts, OidcClient* oidc, const ApiCall& call) {
  if (!call.parameter("error").empty())
    co_return failure_page(
        forbidden("The provider refused, with the error {}.", quote(call.parameter("error"))), call);
  OidcClient::Arrival arrival{return_url(call), std::string(ticket_cookie(call).read(call.request.head())),
                              std::string(call.parameter("state")), std::string(call.parameter("code"))};
  const Result<Identity> identity = co_await oidc->arrive(std::move(arrival));
  if (!identity) co_return failure_page(identity.error(), call);

  const Answer answer = revise(*accounts, call, [&](Revision& revision) -> Reply {
    const Result<User> user = admit_identity(revision, *identity, oidc->options().admits_strangers);
    if (!user) return user.error();
    return with_session(see_other(call.bases.front().rest + "app/"), start_session(revision, user->id), *user,
                        call);
  });
  Reply reply = co_await answer;
  if (!reply) co_return failure_page(reply.error(), call);
  ticket_cookie(call).clear(*reply);
  co_return reply;
}

}  // namespace

void add_oidc_routes(Routes& routes, Accounts& accounts, OidcClient& oidc) {
  routes.add("GET", "/app/oidc/start", {Right::none, {}, std::bind_front(depart, &oidc), true});
  routes.add("GET", "/app/oidc/callback", {Right::none, {}, std::bind_front(arrive, &accounts, &oidc), true});
}

}  // namespace linnet::api
