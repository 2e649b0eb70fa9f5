#include "api/native/accounts/account_calls.hpp"
#include "api/native/accounts/account_routes.hpp"
#include "api/native/accounts/user_json.hpp"

namespace linnet::api {
namespace {

std::optional<Role> role_of(const User& user, const Directory& directory, const Caller& caller) {
  const Membership* const membership = directory.membership(user.id, caller.workspace);
  return membership == nullptr ? std::nullopt : std::optional(membership->role);
}

Reply user_reply(int status, const Result<User>& user, std::optional<Role> role) {
  if (!user) return user.error();
  JsonWriter out;
  return json_response(status, write_user(out, *user, role).end_object().take());
}

/// An admin who names no workspace gets everybody.
Reply list_users(const ApiCall& call) {
  const bool lists_all = call.caller.is_admin && call.parameter("workspace").empty();
  const auto is_listed = [&](const User& user) {
    return lists_all || role_of(user, *call.directory, call.caller);
  };
  return list_records(call, call.directory->select<User>(is_listed),
                      [](JsonWriter& out, const User& user, const ApiCall& asked) -> auto& {
                        return write_user(out, user, role_of(user, *asked.directory, asked.caller));
                      });
}

Reply show_me(const ApiCall& call) {
  const Caller& caller = call.caller;
  const Names names = Names::of(call);
  JsonWriter out;
  out.begin_object().name("workspace").string_or_null(names.workspace(caller.workspace));
  out.name("role")
      .string_or_null(caller.role ? name_of(*caller.role) : "")
      .name("is_admin")
      .boolean(caller.is_admin);
  out.name("domain").string_or_null(caller.domain ? names.host(*caller.domain) : "").name("user");
  const auto* const user = call.directory->find<User>(caller.id);
  user == nullptr ? out.null() : write_user(out, *user, caller.role).end_object();
  return json_response(200, out.end_object().take());
}

/// An admin's part of a create or an edit, and anybody's "role".
Reply apply_fields(Revision& revision, Fields& fields, User user, const std::optional<std::string>& hash,
                   int status) {
  const Caller& caller = revision.caller;
  std::optional<Role> role = role_of(user, revision.directory, caller);
  fields.update("email", user.email);
  fields.update("name", user.name);
  fields.update("subject", user.subject);
  user.is_admin = fields.boolean("is_admin").value_or(user.is_admin);
  user.password_hash = hash.value_or(user.password_hash);
  const auto role_name = fields.text("role");
  if (!fields.outcome()) return fields.outcome().error();
  if (role_name) {
    const auto checked = check_member_role(*role_name);
    if (!checked) return checked.error();
    role = *checked;
  }
  if (fields.is_null("role")) role.reset();
  set_role(revision, user.id, caller.workspace, role);
  return user_reply(status, save_user(revision, std::move(user)), role);
}

class UserRoutes {
 public:
  UserRoutes(Accounts& accounts, Passwords& passwords) : accounts_(&accounts), passwords_(&passwords) {}

  /// Creates, or edits the one that the path names.
  Answer save(ApiCall& call) const {
    const Result<Json> body = co_await call.read_object(max_body_bytes);
    if (!body) co_return body.error();
    Fields fields(*body, {"email", "name", "password", "subject", "is_admin", "role"});
    if (!fields.outcome()) co_return fields.outcome().error();
    if (!call.caller.is_admin && !require_known_fields(*body, {"role"}))
      co_return forbidden("An owner can change only a member's role.");
    const auto hash = co_await hash_new_password(*passwords_, fields.text("password"));
    if (!hash) co_return hash.error();

    const Answer answer = revise(*accounts_, call, [&](Revision& revision) -> Reply {
      if (call.arguments.empty())
        return apply_fields(revision, fields, revision.make<User>(first_workspace), *hash, 201);
      const auto* const user =
          revision.directory.find<User>(parse_integer<RecordId>(call.arguments.front()).value_or(0));
      if (user == nullptr || (!call.caller.is_admin && !role_of(*user, revision.directory, call.caller)))
        return make_error(ErrorCode::not_found, "This workspace has no user with the id {}.",
                          quote(call.arguments.front()));
      return apply_fields(revision, fields, *user, *hash, 200);
    });
    co_return co_await answer;
  }

  Answer edit_me(ApiCall& call) const {
    const Result<Json> body = co_await call.read_object(max_body_bytes);
    if (!body) co_return body.error();
    const auto* const me = call.directory->find<User>(call.caller.id);
    if (me == nullptr) co_return forbidden("A key has no name or password to change. Sign in as a user.");
    Fields fields(*body, {"name", "password", "current_password"});
    if (fields.text("password")) {
      SignIn given{me->email, fields.text("current_password").value_or("")};
      const auto known = co_await check_sign_in(*passwords_, call, std::move(given));
      if (!known && known.error().code != ErrorCode::unauthorized) co_return known.error();
      if (!known) co_return forbidden("\"current_password\" is wrong.");
    }
    const auto hash = co_await hash_new_password(*passwords_, fields.text("password"));
    if (!hash) co_return hash.error();

    const Answer answer = revise(*accounts_, call, [&](Revision& revision) -> Reply {
      const auto* const user = revision.directory.find<User>(call.caller.id);
      if (user == nullptr) return forbidden("Your account was erased.");
      return apply_fields(revision, fields, *user, *hash, 200);
    });
    co_return co_await answer;
  }

 private:
  Accounts* accounts_;
  Passwords* passwords_;
};

}  // namespace

void add_user_routes(Routes& routes, Accounts& accounts, Passwords& passwords) {
  const UserRoutes self(accounts, passwords);
  routes.add("GET", "/api/v1/users", showing(Right::manage, {"limit", "cursor"}, list_users));
  routes.add("POST", "/api/v1/users", {Right::administer, {}, std::bind_front(&UserRoutes::save, self)});
  routes.add("PATCH", "/api/v1/users/{id}", {Right::manage, {}, std::bind_front(&UserRoutes::save, self)});
  routes.add("GET", "/api/v1/me", showing(Right::known, {}, show_me));
  routes.add("PATCH", "/api/v1/me", {Right::known, {}, std::bind_front(&UserRoutes::edit_me, self)});
}

}  // namespace linnet::api
