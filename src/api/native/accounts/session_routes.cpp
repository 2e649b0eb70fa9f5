#include "api/native/accounts/sign_in_cookies.hpp"
#include "api/native/cookies.hpp"
#include "api/native/listing.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

Error not_from_app() {
  return forbidden("A call that sets a cookie must have the field \"X-Requested-With: linnet\".");
}

/// How a caller is given a session's token.
enum class Carrier : std::uint8_t { body, cookie };

Answer show_session(Future<Result<SignedIn>> coming, Carrier carrier, const ApiCall& call) {
  CO_TRY_ASSIGN(const SignedIn signed_in, co_await coming);
  const Issued<Session>& session = signed_in.session;
  JsonWriter out;
  out.begin_object();
  if (carrier == Carrier::body) out.name("token").string(session.token);
  http::Response response = object_response(201, out.name("expires_at").time(session.record.expires_at));
  if (carrier == Carrier::body) co_return response;
  co_return with_session(std::move(response), session, signed_in.user, call);
}

Answer set_up(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  if (!is_from_app(call.request.head())) co_return not_from_app();
  Fields fields(body, {"token", "email", "name", "password"});
  const FirstAdmin wanted{.token = fields.text("token").value_or(""),
                          .email = fields.text("email").value_or(""),
                          .name = fields.text("name").value_or(""),
                          .password = fields.text("password").value_or("")};
  CO_TRY(fields.outcome());
  co_return co_await show_session(use.sign_in.set_up(call, wanted), Carrier::cookie, call);
}

Answer sign_in(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  Fields fields(body, {"email", "password", "cookie", "altcha"});
  PasswordAttempt attempt = attempt_with(fields.text("password").value_or(""), call);
  attempt.email = fields.text("email").value_or("");
  attempt.proof = fields.text("altcha").value_or("");
  const Carrier carrier = fields.boolean("cookie").value_or(false) ? Carrier::cookie : Carrier::body;
  CO_TRY(fields.outcome());
  if (carrier == Carrier::cookie && !is_from_app(call.request.head())) co_return not_from_app();
  co_return co_await show_session(use.sign_in.with_password(call, std::move(attempt)), carrier, call);
}

Answer sign_out(const UseCases& use, ApiCall& call) {
  CO_TRY(co_await use.sign_in.sign_out(call, call.credentials.token));
  http::Response response = no_content();
  if (call.credentials.kind == Credentials::Kind::cookie)
    Cookie::of_session(call.bases.front()).clear(response);
  co_return response;
}

}  // namespace

void add_session_routes(Routes& routes) {
  routes.add("POST", "/api/v1/setup", {Right::none, {}, set_up});
  routes.add("POST", "/api/v1/sessions", {Right::none, {}, sign_in});
  routes.add("DELETE", "/api/v1/sessions/current", {Right::known, {}, sign_out});
}

}  // namespace linnet::api
