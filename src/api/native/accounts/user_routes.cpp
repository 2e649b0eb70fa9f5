#include "api/native/accounts/user_json.hpp"
#include "api/native/links/link_json.hpp"
#include "api/native/listing.hpp"
#include "api/native/sign_in/sign_in_cookies.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

JsonWriter& write_member(JsonWriter& out, const Member& member, const ApiCall& /*call*/) {
  return write_user(out, member.user, member.role).name("role_by_group").boolean(member.is_by_group);
}

Answer list_users(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const IdPage wanted, read_id_page(call));
  UserQuery query{!call.parameter("workspace").empty(), std::string(call.parameter("email")), wanted};
  CO_TRY_ASSIGN(const Page<Member> page, co_await use.manage_users.list(call, std::move(query)));
  co_return page_response(call, page, write_member);
}

Answer show_me(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const std::optional<User> user, co_await use.manage_users.self(call));
  const Caller& caller = call.caller;
  const Names names = Names::of(call);
  JsonWriter out;
  out.begin_object().name("workspace").string_or_null(call.workspace_name);
  out.name("role")
      .string_or_null(caller.role ? name_of(*caller.role) : "")
      .name("is_admin")
      .boolean(caller.is_admin);
  CO_TRY_ASSIGN(const std::string usual_host, co_await use.manage_workspaces.usual_host(call));
  out.name("default_domain").string_or_null(usual_host);
  out.name("second_factor_missing").boolean(caller.lacks_second_factor);
  out.name("domain").string_or_null(caller.domain ? names.host(*caller.domain) : "").name("user");
  if (!user) {
    out.null();
  } else {
    write_user(out, *user, caller.role).end_object();
  }
  co_return object_response(200, out);
}

Result<UserChanges> read_changes(const Json& body, const std::vector<std::string_view>& known) {
  Fields fields(body, known);
  const auto text = [&](std::string_view name) {
    return fields.is_null(name) ? std::optional<std::string>("") : fields.text(name);
  };
  UserChanges changes{.email = text("email"),
                      .name = text("name"),
                      .subject = text("subject"),
                      .password = fields.text("password"),
                      .is_admin = fields.boolean("is_admin"),
                      .is_email_proven = fields.boolean("email_verified"),
                      .has_second_factor = fields.boolean("has_second_factor"),
                      .role = fields.text("role"),
                      .leaves_workspace = fields.is_null("role"),
                      .names_more_than_role = !require_known_fields(body, {"role"})};
  TRY(fields.outcome());
  return changes;
}

/// Creates a user, or edits the one that the path names.
Answer save_user(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  CO_TRY_ASSIGN(const UserChanges changes,
                read_changes(body, {"email", "name", "password", "subject", "is_admin", "role",
                                    "email_verified", "has_second_factor"}));
  if (call.arguments.empty())
    co_return co_await show_record(201, call, use.manage_users.create(call, changes), write_member);
  co_return co_await show_record(200, call, use.manage_users.change(call, call.arguments.front(), changes),
                                 write_member);
}

Answer edit_me(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  CO_TRY_ASSIGN(const UserChanges changes, read_changes(body, {"name", "password", "current_password"}));
  const PasswordAttempt current = attempt_with(Fields(body).text("current_password").value_or(""), call);
  co_return co_await show_record(200, call, use.manage_users.change_self(call, changes, current),
                                 write_member);
}

}  // namespace

void add_user_routes(Routes& routes) {
  routes.add("GET", "/api/v1/users", {Right::manage, {"limit", "cursor", "email"}, list_users});
  routes.add("POST", "/api/v1/users", {Right::administer, {}, save_user});
  routes.add("PATCH", "/api/v1/users/{id}", {Right::manage, {}, save_user});
  routes.add("GET", "/api/v1/me", {Right::known, {}, show_me});
  routes.add("PATCH", "/api/v1/me", {Right::known, {}, edit_me});
}

}  // namespace linnet::api
