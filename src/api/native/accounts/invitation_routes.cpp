#include "api/native/accounts/sign_in_cookies.hpp"
#include "api/native/accounts/user_json.hpp"
#include "api/native/links/link_json.hpp"
#include "api/native/listing.hpp"
#include "api/routes.hpp"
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

Answer list_invitations(const UseCases& /*use*/, ApiCall& call) {
  return list_records(call, ManageInvitations::list(call), write_invitation);
}

Answer send_invitation(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  Fields fields(body, {"email", "role"});
  const std::string email = fields.text("email").value_or("");
  const std::string role = fields.text("role").value_or("editor");
  CO_TRY(fields.outcome());
  CO_TRY_ASSIGN(const auto issued, co_await use.manage_invitations.send(call, email, role));
  const WebUrl& base = call.bases.front();
  JsonWriter out;
  write_invitation(out, issued.record, call).name("token").string(issued.token);
  out.name("url").string(fmt::format("{}{}app/join?token={}", base.origin(), base.rest, issued.token));
  co_return object_response(201, out);
}

Answer revoke_invitation(const UseCases& use, ApiCall& call) {
  return when_done(use.manage_invitations.revoke(call, call.arguments.front()));
}

/// `failure` is why the last try was refused, if there was one.
http::Response join_page(const ApiCall& call, const std::optional<Error>& failure) {
  const auto found = ManageInvitations::find(call, call.parameter("token"));
  if (!found)
    return notice_response({ErrorCode::not_found, "This invitation is not valid", found.error().message},
                           call.request.head());
  const Invitation* const invitation = *found;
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

Answer show_join_page(const UseCases& /*use*/, ApiCall& call) { co_return join_page(call, std::nullopt); }

Answer join_by_api(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  Fields fields(body, {"token", "name", "password"});
  JoinRequest request{.token = fields.text("token").value_or(""),
                      .name = fields.text("name").value_or(""),
                      .attempt = attempt_with(fields.text("password").value_or(""), call)};
  CO_TRY(fields.outcome());
  CO_TRY_ASSIGN(const Joined joined, co_await use.manage_invitations.join(call, std::move(request)));
  JsonWriter out;
  write_user(out, joined.user, joined.invitation.role);
  co_return object_response(
      200, out.name("workspace").string(Names::of(call).workspace(joined.invitation.workspace)));
}

Answer join_by_form(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const std::string form, co_await call.request.body().read_all(max_form_bytes));
  // Another site's form could sign the browser in as somebody else.
  const std::string_view site = call.request.head().field("Sec-Fetch-Site");
  if (!site.empty() && site != "same-origin") co_return join_page(call, std::nullopt);
  JoinRequest request{.token = std::string(call.parameter("token")),
                      .name = form_field(form, "name"),
                      .attempt = attempt_with(form_field(form, "password"), call),
                      .starts_session = true};
  const Result<Joined> joined = co_await use.manage_invitations.join(call, std::move(request));
  if (!joined) co_return join_page(call, joined.error());
  co_return with_session(joined_page(call), joined->session, joined->user, call);
}

}  // namespace

void add_invitation_routes(Routes& routes) {
  routes.add("GET", "/api/v1/invitations", {Right::manage, {"limit", "cursor"}, list_invitations});
  routes.add("POST", "/api/v1/invitations", {Right::manage, {}, send_invitation});
  routes.add("DELETE", "/api/v1/invitations/{id}", {Right::manage, {}, revoke_invitation});
  routes.add("POST", "/api/v1/join", {Right::none, {}, join_by_api});
  routes.add("GET", "/app/join", {Right::none, {"token"}, show_join_page});
  routes.add("POST", "/app/join", {Right::none, {"token"}, join_by_form});
}

}  // namespace linnet::api
