#include "usecases/accounts/manage_users.hpp"

#include "accounts/people.hpp"
#include "usecases/accounts/revising.hpp"

namespace linnet {
namespace {

std::optional<Role> role_of(const User& user, const Directory& directory, const Caller& caller) {
  const Membership* const membership = directory.membership(user.id, caller.workspace);
  return membership == nullptr ? std::nullopt : std::optional(membership->role);
}

/// `changes` has a password's hash by now.
Result<Member> apply_changes(Revision& revision, User user, const UserChanges& changes) {
  std::optional<Role> role = role_of(user, revision.directory, revision.caller);
  user.email = changes.email.value_or(user.email);
  user.name = changes.name.value_or(user.name);
  user.subject = changes.subject.value_or(user.subject);
  user.is_admin = changes.is_admin.value_or(user.is_admin);
  user.password_hash = changes.password.value_or(user.password_hash);
  if (changes.role) {
    TRY_ASSIGN(role, check_member_role(*changes.role));
  }
  if (changes.leaves_workspace) role.reset();
  set_role(revision, user.id, revision.caller.workspace, role);
  TRY_ASSIGN(user, save_user(revision, std::move(user)));
  return Member{std::move(user), role};
}

}  // namespace

Result<std::vector<Member>> ManageUsers::list(const CallContext& call, bool names_workspace) {
  TRY(call.require(Right::manage));
  std::vector<Member> members;
  for (const User* const user : call.directory->select<User>([](const User&) { return true; })) {
    const std::optional<Role> role = role_of(*user, *call.directory, call.caller);
    if (role || (call.caller.is_admin && !names_workspace)) members.push_back({*user, role});
  }
  return members;
}

Future<Result<Member>> ManageUsers::create(const CallContext& call, UserChanges changes) {
  return save(call, Right::administer, std::move(changes),
              [](Revision& revision) -> Result<User> { return revision.make<User>(first_workspace); });
}

Future<Result<Member>> ManageUsers::change(const CallContext& call, std::string id, UserChanges changes) {
  const Caller& caller = call.caller;
  if (!caller.is_admin && changes.names_more_than_role)
    return ready<Result<Member>>(forbidden("An owner can change only a member's role."));
  if (!caller.is_admin) changes = {.role = changes.role, .leaves_workspace = changes.leaves_workspace};
  return save(call, Right::manage, std::move(changes),
              [caller, id = std::move(id)](Revision& revision) -> Result<User> {
                const auto* const user = record_with_id<User>(revision.directory, id);
                if (user == nullptr || (!caller.is_admin && !role_of(*user, revision.directory, caller)))
                  return make_error(ErrorCode::not_found, "This workspace has no user with the id {}.",
                                    quote(id));
                return *user;
              });
}

Future<Result<Member>> ManageUsers::change_self(const CallContext& call, UserChanges changes,
                                                PasswordAttempt current) {
  const auto* const me = call.directory->find<User>(call.caller.id);
  if (me == nullptr) co_return forbidden("A key has no name or password to change. Sign in as a user.");
  if (changes.password) {
    current.email = me->email;
    const auto known = co_await passwords_.check(call, std::move(current));
    if (!known && known.error().code == ErrorCode::unauthorized)
      co_return forbidden("\"current_password\" is wrong.");
    CO_TRY(known);
  }
  const auto saving = save(call, Right::known, {.name = changes.name, .password = changes.password},
                           [](Revision& revision) -> Result<User> {
                             const auto* const user = revision.directory.find<User>(revision.caller.id);
                             if (user == nullptr) return forbidden("Your account was erased.");
                             return *user;
                           });
  co_return co_await saving;
}

Future<Result<Member>> ManageUsers::save(const CallContext& call, Right right, UserChanges changes,
                                         std::function<Result<User>(Revision&)> pick) {
  CO_TRY(call.require(right));
  if (std::optional<std::string> typed = std::exchange(changes.password, std::nullopt)) {
    std::string password = std::move(*typed);
    CO_TRY_ASSIGN(changes.password, co_await passwords_.hash_new(std::move(password)));
  }
  const auto saving = revise<Member>(accounts_, call, right, [&](Revision& revision) -> Result<Member> {
    TRY_ASSIGN(User user, pick(revision));
    return apply_changes(revision, std::move(user), changes);
  });
  co_return co_await saving;
}

}  // namespace linnet
