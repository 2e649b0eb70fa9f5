#include "api/native/accounts/account_calls.hpp"
#include "api/native/accounts/account_routes.hpp"
#include "api/native/accounts/user_json.hpp"
#include "api/visitor/notice.hpp"

namespace linnet::api {
namespace {

JsonWriter& write_invitation(JsonWriter& out, const Invitation& invitation, const ApiCall& /*call*/) {
  begin_record(out, invitation)
      .name("email")
      .string(invitation.email)
      .name("role")
      .string(name_of(invitation.role));
  return out.name("expires_at").time(invitation.expires_at);
}

Reply list_invitations(const ApiCall& call) {
  return list_records(call, call.directory->owned_by<Invitation>(call.caller.workspace), write_invitation);
}

Reply create_invitation(Revision& revision, const ApiCall& call, const Json& body) {
  Fields fields(body, {"email", "role"});
  const std::string email = fields.text("email").value_or("");
  const std::string role = fields.text("role").value_or("editor");
  if (!fields.outcome()) return fields.outcome().error();
  const auto issued = invite(revision, email, role);
  if (!issued) return issued.error();
  const WebUrl& base = call.bases.front();
  JsonWriter out;
  write_invitation(out, issued->record, call).name("token").string(issued->token);
  out.name("url").string(fmt::format("{}{}app/join?token={}", base.origin(), base.rest, issued->token));
  return json_response(201, out.end_object().take());
}

/// `failure` is why the last try was refused, if there was one.
http::Response join_page(const ApiCall& call, const std::optional<Error>& failure) {
  const auto* const invitation = with_token<Invitation>(*call.directory, call.parameter("token"), call.now);
  if (invitation == nullptr)
    return notice_response(
        {ErrorCode::not_found, "This invitation is not valid", no_such_invitation().message},
        call.request.head());
  const std::string title = fmt::format("Join {}", Names::of(call).workspace(invitation->workspace));
  const std::string message = fmt::format(
      "{} is invited, with the role {}. Choose a password, or give the one that you have here already.",
      invitation->email, name_of(invitation->role));
  return notice_response({.error = failure ? std::optional(failure->code) : std::nullopt,
                          .title = title,
                          .message = failure ? failure->message : message,
                          .controls = join_form()},
                         call.request.head());
}

http::Response joined_page(const ApiCall& call) {
  return notice_response({.title = "You have joined",
                          .message = "You are signed in.",
                          .controls = onward_link(call.bases.front().rest + "app/")},
                         call.request.head());
}

class Joining {
 public:
  Joining(Accounts& accounts, Passwords& passwords) : accounts_(&accounts), passwords_(&passwords) {}

  Answer by_api(ApiCall& call) const {
    const Result<Json> body = co_await call.read_object(max_body_bytes);
    if (!body) co_return body.error();
    Fields fields(*body, {"token", "name", "password"});
    Acceptance acceptance{.token = fields.text("token").value_or(""),
                          .name = fields.text("name").value_or("")};
    std::string password = fields.text("password").value_or("");
    if (!fields.outcome()) co_return fields.outcome().error();
    co_return co_await join(call, std::move(acceptance), std::move(password), Way::api);
  }

  Answer by_form(ApiCall& call) const {
    const Result<std::string> body = co_await call.request.body().read_all(max_form_bytes);
    if (!body) co_return body.error();
    Acceptance acceptance{.token = std::string(call.parameter("token")), .name = form_field(*body, "name")};
    // Another site's form could sign the browser in as somebody else.
    const std::string_view site = call.request.head().field("Sec-Fetch-Site");
    if (!site.empty() && site != "same-origin") co_return join_page(call, std::nullopt);
    Reply joined = co_await join(call, std::move(acceptance), form_field(*body, "password"), Way::form);
    co_return joined ? std::move(joined) : join_page(call, joined.error());
  }

 private:
  enum class Way : std::uint8_t { api, form };

  /// As the user who is signed in; or as the one with the invited address, by their password; or as a new
  /// one.
  [[nodiscard]] Answer join(const ApiCall& call, Acceptance acceptance, std::string password, Way way) const {
    const auto* const invitation = with_token<Invitation>(*call.directory, acceptance.token, call.now);
    if (invitation == nullptr) co_return no_such_invitation();
    acceptance.user = call.directory->find<User>(call.caller.id);
    if (acceptance.user == nullptr && call.directory->named<User>(invitation->email) != nullptr) {
      SignIn given{invitation->email, std::move(password)};
      const auto user = co_await check_sign_in(*passwords_, call, std::move(given));
      if (!user) co_return user.error();
      acceptance.user = *user;
    } else if (acceptance.user == nullptr) {
      const auto hash = co_await hash_new_password(*passwords_, std::move(password));
      if (!hash) co_return hash.error();
      acceptance.password_hash = hash->value_or("");
    }

    const Answer answer = revise(*accounts_, call, [&](Revision& revision) -> Reply {
      const auto user = accept_invitation(revision, acceptance);
      if (!user) return user.error();
      if (way == Way::form)
        return with_session(joined_page(call), start_session(revision, user->id), *user, call);
      JsonWriter out;
      write_user(out, *user, invitation->role)
          .name("workspace")
          .string(Names::of(call).workspace(invitation->workspace));
      return json_response(200, out.end_object().take());
    });
    co_return co_await answer;
  }

  Accounts* accounts_;
  Passwords* passwords_;
};

}  // namespace

void add_invitation_routes(Routes& routes, Accounts& accounts, Passwords& passwords) {
  const Joining joining(accounts, passwords);
  routes.add("GET", "/api/v1/invitations", showing(Right::manage, {"limit", "cursor"}, list_invitations));
  routes.add("POST", "/api/v1/invitations", changing(Right::manage, accounts, create_invitation));
  routes.add("DELETE", "/api/v1/invitations/{id}",
             changing(Right::manage, accounts, remove_named<Invitation>));
  routes.add("POST", "/api/v1/join", {Right::none, {}, std::bind_front(&Joining::by_api, joining)});
  routes.add("GET", "/app/join", showing(Right::none, {"token"}, [](const ApiCall& call) -> Reply {
               return join_page(call, std::nullopt);
             }));
  routes.add("POST", "/app/join", {Right::none, {"token"}, std::bind_front(&Joining::by_form, joining)});
}

}  // namespace linnet::api
