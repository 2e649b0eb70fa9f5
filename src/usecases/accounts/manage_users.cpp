#include "usecases/accounts/manage_users.hpp"

#include "accounts/factors/second_factors.hpp"
#include "accounts/rules/addresses.hpp"
#include "accounts/rules/keys.hpp"
#include "accounts/rules/members.hpp"
#include "accounts/rules/sessions.hpp"
#include "accounts/rules/users.hpp"
#include "usecases/accounts/revising.hpp"

namespace linnet {
namespace {

Member as_member(User user, const std::optional<Membership>& membership) {
  if (!membership) return {std::move(user)};
  return {std::move(user), membership->role, membership->is_by_group};
}

Result<User> named_user(AccountReader& reader, const Caller& caller, std::string_view id) {
  if (caller.is_admin && contains(id, '@')) {
    const std::vector<User> users = users_at(reader, check_email(id).value_or(""));
    if (users.empty()) return make_error(ErrorCode::not_found, "No user has the address {}.", quote(id));
    if (users.size() == 1 || users.front().is_email_proven) return users.front();
    return make_error(ErrorCode::conflict, "{} users have this address. Name one by their id.", users.size());
  }
  const std::optional<User> user = reader.with_id<User>(id);
  if (user && (caller.is_admin || role_in(reader, user->id, caller.workspace))) return *user;
  return make_error(ErrorCode::not_found, "This workspace has no user with the id {}.", quote(id));
}

Result<> change_address(Revision& revision, User& user, const UserChanges& changes) {
  if (changes.email) TRY(assign_address(revision, user, *changes.email));
  if (changes.is_email_proven == true && user.has_suspended_keys) set_keys_suspended(revision, user, false);
  if (changes.is_email_proven == true)
    return user.is_shut_out() ? assign_address(revision, user, std::string(user.former_email))
                              : prove_address(revision, user);
  if (changes.is_email_proven == false) user.is_email_proven = false;
  return Done{};
}

/// `changes` has a password's hash by now.
Result<> change_secrets(Revision& revision, User& user, const UserChanges& changes) {
  if (changes.password) {
    set_password(revision, user, *changes.password);
    // A passkey alone would let in whoever set the user up.
    if (!user.is_email_proven && revision.caller.id != CallerId{user.id}) {
      revision.remove_all<Passkey>(by::user(user.id));
      note_factor_removed(revision, user);
    }
  }
  if (changes.has_second_factor.value_or(user.has_second_factor) == user.has_second_factor) return Done{};
  if (!user.has_second_factor) return invalid("Only a user can add their own second factor.");
  remove_second_factors(revision, user);
  end_sessions(revision, user.id);
  return Done{};
}

Result<Member> apply_changes(Revision& revision, User user, const UserChanges& changes) {
  const WorkspaceId workspace = revision.caller.workspace;
  user.name = changes.name.value_or(user.name);
  if (changes.subject && std::exchange(user.subject, *changes.subject) != *changes.subject)
    user.other_subject.clear();
  TRY(change_secrets(revision, user, changes));
  TRY(change_address(revision, user, changes));
  if (changes.is_admin) TRY(set_admin(revision, user, *changes.is_admin));
  TRY_ASSIGN(user, save_user(revision, std::move(user)));
  if (changes.leaves_workspace) {
    TRY(change_role(revision, user, workspace, std::nullopt));
  } else if (changes.role) {
    TRY_ASSIGN(const Role role, check_member_role(*changes.role));
    TRY(change_role(revision, user, workspace, role));
  }
  return as_member(user, revision.one<Membership>(by::member(user.id, workspace)));
}

Page<Member> page_of_members(AccountReader& reader, WorkspaceId workspace, IdPage wanted) {
  const Page<Membership> memberships = reader.page<Membership>(by::workspace(workspace), wanted);
  std::vector<RecordId> ids(memberships.items.size());
  std::ranges::transform(memberships.items, ids.begin(), &Membership::user);
  reader.prefetch<User>(ids);
  Page<Member> page{.next_cursor = memberships.next_cursor};
  for (const Membership& membership : memberships.items) {
    if (std::optional<User> user = reader.find<User>(membership.user))
      page.items.push_back(as_member(std::move(*user), membership));
  }
  return page;
}

Page<Member> page_of_users(AccountReader& reader, const Lookup& lookup, WorkspaceId workspace,
                           IdPage wanted) {
  const Page<User> users = reader.page<User>(lookup, wanted);
  Page<Member> page{.next_cursor = users.next_cursor};
  for (const User& user : users.items)
    page.items.push_back(as_member(user, reader.one<Membership>(by::member(user.id, workspace))));
  return page;
}

}  // namespace

Future<Result<Page<Member>>> ManageUsers::list(const CallContext& call, UserQuery query) {
  const Right right = query.email.empty() ? Right::manage : Right::administer;
  return scan_records<Page<Member>>(
      accounts_, call, right, [caller = call.caller, query = std::move(query)](AccountReader& reader) {
        if (!query.email.empty())
          return page_of_users(reader, by::email(check_email(query.email).value_or("")), caller.workspace,
                               query.page);
        return caller.is_admin && !query.names_workspace
                   ? page_of_users(reader, by::nothing(), caller.workspace, query.page)
                   : page_of_members(reader, caller.workspace, query.page);
      });
}

Future<Result<std::optional<User>>> ManageUsers::self(const CallContext& call) {
  if (!call.caller.is_user()) return ready<Result<std::optional<User>>>(std::optional<User>());
  return read_records<std::optional<User>>(accounts_, call, Right::known, [&call](AccountReader& reader) {
    return reader.find<User>(call.caller.id);
  });
}

Future<Result<Member>> ManageUsers::create(const CallContext& call, UserChanges changes) {
  return save(call, Right::administer, std::move(changes), User(),
              [](Revision& revision) -> Result<User> { return revision.make<User>(first_workspace); });
}

Future<Result<Member>> ManageUsers::change(const CallContext& call, std::string id, UserChanges changes) {
  const Caller& caller = call.caller;
  if (!caller.is_admin && changes.names_more_than_role)
    co_return forbidden("An owner can change only a member's role.");
  if (!caller.is_admin) changes = {.role = changes.role, .leaves_workspace = changes.leaves_workspace};
  const Accounts::Read<User> pick = [&](AccountReader& reader) { return named_user(reader, caller, id); };
  User known;
  if (changes.password) {
    CO_TRY_ASSIGN(known, co_await read_records(accounts_, call, Right::manage, pick));
  }
  co_return co_await save(call, Right::manage, std::move(changes), std::move(known), pick);
}

Future<Result<Member>> ManageUsers::change_self(const CallContext& call, UserChanges changes,
                                                PasswordAttempt current) {
  User known;
  if (changes.password) {
    CO_TRY_ASSIGN(known, co_await passwords_.confirm(call, std::move(current)));
    if (known.password_hash.empty())
      co_return forbidden("You sign in through your identity provider, and have no password here.");
    if (!known.is_email_proven)
      CO_TRY(co_await limiter_.admit(LimitName::password_changes, std::to_string(known.id), call.now));
  }
  const auto saving = save(call, Right::known, {.name = changes.name, .password = changes.password}, known,
                           [&](Revision& revision) {
                             return changes.password ? still_with_password(revision, known)
                                                     : calling_user(revision, call.caller);
                           });
  co_return co_await saving;
}

Future<Result<Member>> ManageUsers::save(const CallContext& call, Right right, UserChanges changes,
                                         User known, std::function<Result<User>(Revision&)> pick) {
  CO_TRY(call.require(right));
  if (std::optional<std::string> typed = std::exchange(changes.password, std::nullopt)) {
    std::string password = std::move(*typed);
    CO_TRY_ASSIGN(changes.password,
                  co_await passwords_.hash_new(call, std::move(password), known.email, known.id));
  }
  const auto saving = revise<Member>(accounts_, call, right, [&](Revision& revision) -> Result<Member> {
    TRY_ASSIGN(User user, pick(revision));
    return apply_changes(revision, std::move(user), changes);
  });
  co_return co_await saving;
}

}  // namespace linnet
