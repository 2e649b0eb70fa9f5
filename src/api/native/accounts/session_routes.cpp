#include "api/native/accounts/account_routes.hpp"
#include "api/native/accounts/user_json.hpp"

namespace linnet::api {
namespace {

Error not_from_app() {
  return forbidden("A call that sets a cookie must have the field \"X-Requested-With: linnet\".");
}

http::Response session_reply(Revision& revision, const User& user, bool as_cookie, const ApiCall& call) {
  const Issued<Session> session = start_session(revision, user.id);
  JsonWriter out;
  out.begin_object();
  if (!as_cookie) out.name("token").string(session.token);
  http::Response response =
      json_response(201, out.name("expires_at").time(session.record.expires_at).end_object().take());
  if (as_cookie) return with_session(std::move(response), session, user, call);
  return response;
}

Answer describe_site(SignInParts parts, const ApiCall& call) {
  const WebUrl& base = call.bases.front();
  JsonWriter out;
  out.begin_object().name("base_url").string(base.text()).name("version").string(parts.version);
  out.name("signed_in").boolean(call.caller.may(Right::known));
  out.name("needs_setup").boolean(FirstRun::is_due(*call.directory));
  out.name("anonymous").boolean(parts.allows_anonymous).name("oidc");
  const OidcOptions& oidc = parts.oidc.options();
  oidc.client_id.empty() ? out.null()
                         : out.begin_object().name("name").string(printable(oidc.name)).end_object();
  co_return json_response(200, out.end_object().take());
}

Answer set_up(SignInParts parts, ApiCall& call) {
  const Result<Json> body = co_await call.read_object(max_body_bytes);
  if (!body) co_return body.error();
  if (!is_from_app(call.request.head())) co_return not_from_app();
  Fields fields(*body, {"token", "email", "name", "password"});
  const std::string token = fields.text("token").value_or("");
  const std::string email = fields.text("email").value_or("");
  const std::string name = fields.text("name").value_or("");
  std::string password = fields.text("password").value_or("");
  if (!fields.outcome()) co_return fields.outcome().error();
  // Before the hash, which is slow.
  if (const Result<> valid = parts.first_run.check(token, *call.directory, call.now); !valid)
    co_return valid.error();
  const auto hash = co_await hash_new_password(parts.passwords, std::move(password));
  if (!hash) co_return hash.error();

  const Answer answer = revise(parts.accounts, call, [&](Revision& revision) -> Reply {
    auto user = revision.make<User>(first_workspace);
    user.email = email;
    user.name = name;
    user.password_hash = hash->value_or("");
    const auto admin = parts.first_run.make_admin(revision, token, std::move(user));
    if (!admin) return admin.error();
    return session_reply(revision, *admin, true, call);
  });
  co_return co_await answer;
}

Answer sign_in(SignInParts parts, ApiCall& call) {
  const Result<Json> body = co_await call.read_object(max_body_bytes);
  if (!body) co_return body.error();
  Fields fields(*body, {"email", "password", "cookie", "altcha"});
  SignIn given{fields.text("email").value_or(""), fields.text("password").value_or(""),
               fields.text("altcha").value_or("")};
  const bool as_cookie = fields.boolean("cookie").value_or(false);
  if (!fields.outcome()) co_return fields.outcome().error();
  if (as_cookie && !is_from_app(call.request.head())) co_return not_from_app();
  const auto user = co_await check_sign_in(parts.passwords, call, std::move(given));
  if (!user) co_return user.error();

  const Answer answer = revise(parts.accounts, call, [&](Revision& revision) -> Reply {
    const auto* const latest = revision.directory.find<User>((*user)->id);
    if (latest == nullptr || latest->password_hash != (*user)->password_hash)
      return make_error(ErrorCode::unauthorized, "The password has just been changed.");
    return session_reply(revision, *latest, as_cookie, call);
  });
  co_return co_await answer;
}

Reply sign_out(Revision& revision, const ApiCall& call, const Json& /*body*/) {
  const auto* const session = with_token<Session>(revision.directory, call.credentials.token, revision.now);
  if (session == nullptr) return invalid("This token is not a session's. An owner can revoke a key.");
  revision.remove(*session);
  http::Response response = no_content();
  if (call.credentials.kind == Credentials::Kind::cookie)
    Cookie::of_session(call.bases.front()).clear(response);
  return response;
}

}  // namespace

void add_session_routes(Routes& routes, const SignInParts& parts) {
  routes.add("GET", "/api/v1/site", {Right::none, {}, std::bind_front(describe_site, parts)});
  routes.add("POST", "/api/v1/setup", {Right::none, {}, std::bind_front(set_up, parts)});
  routes.add("POST", "/api/v1/sessions", {Right::none, {}, std::bind_front(sign_in, parts)});
  routes.add("DELETE", "/api/v1/sessions/current", changing(Right::known, parts.accounts, sign_out));
}

}  // namespace linnet::api
