#include "accounts/identity/standing.hpp"

#include "accounts/rules/keys.hpp"
#include "accounts/rules/members.hpp"
#include "accounts/rules/workspaces.hpp"

namespace linnet {
namespace {

/// `caller` is as they act in their first workspace, which is zero if they have none.
Result<Standing> in_workspace(AccountReader& reader, Caller caller, std::string_view name) {
  const std::optional<Workspace> workspace =
      name.empty() ? reader.find<Workspace>(caller.workspace) : open_workspace(reader, name);
  if (name.empty() && caller.workspace == WorkspaceId{}) return Standing{caller};
  if (name.empty() && (!workspace || workspace->is_being_erased)) return unknown_token();
  if (workspace && !caller.is_admin && caller.workspace != workspace->workspace_id())
    caller.role = caller.is_user()
                      ? role_in(reader, static_cast<RecordId>(caller.id), workspace->workspace_id())
                      : std::nullopt;
  if (!workspace || !caller.role)
    return make_error(ErrorCode::not_found, "You have no workspace named {}.", quote(name));
  caller.workspace = workspace->workspace_id();
  caller.is_in_trusted_workspace = workspace->counts_as_trusted();
  return Standing{caller, workspace->name, workspace->requires_second_factor};
}

}  // namespace

Error unknown_token() {
  return make_error(ErrorCode::unauthorized,
                    "The API key is not one that this server knows. It may have expired or been revoked.");
}

Result<Standing> standing_of_key(AccountReader& reader, const ApiKey& key, std::string_view workspace) {
  if (key.is_suspended)
    return make_error(ErrorCode::unauthorized,
                      "This key is suspended, since its maker's account passed to a sign-in at the identity "
                      "provider. An admin can restore it, with \"linnet user edit ID --verified\".");
  if (!is_backed(reader, key))
    return make_error(ErrorCode::unauthorized, "The user who made this key no longer has the right to it.");
  const User maker = reader.find<User>(key.user).value_or(User());
  const Caller caller{.id = CallerId{key.id},
                      .workspace = key.workspace,
                      .is_admin = key.is_admin,
                      .role = key.role,
                      .domain = key.domain == DomainId{} ? std::nullopt : std::optional(key.domain),
                      .user = CallerId{key.user},
                      .has_second_factor = maker.has_second_factor || maker.has_provider_factor};
  TRY_ASSIGN(Standing standing, in_workspace(reader, caller, workspace));
  standing.expires_at = key.expires_at;
  return standing;
}

Result<Standing> standing_of_user(AccountReader& reader, RecordId id, std::string_view workspace) {
  const std::optional<User> user = reader.find<User>(id);
  if (!user || user->is_shut_out() || user->label().empty()) return unknown_token();
  Caller caller{.id = CallerId{id},
                .workspace = first_workspace,
                .is_admin = user->is_admin,
                .user = CallerId{id},
                .has_second_factor = user->has_second_factor};
  const std::vector<Membership> memberships = reader.all<Membership>(by::user(id));
  if (!memberships.empty()) {
    caller.workspace = memberships.front().workspace;
    if (!user->is_admin) caller.role = memberships.front().role;
  } else if (!user->is_admin) {
    caller.workspace = {};
    caller.role.reset();
  }
  return in_workspace(reader, caller, workspace);
}

Result<Standing> standing_of_admin_key(AccountReader& reader, std::string_view workspace) {
  return in_workspace(reader, {.id = admin_key_caller, .workspace = first_workspace, .is_admin = true},
                      workspace);
}

bool still_may(AccountReader& reader, const Caller& caller, Right right, Instant now) {
  const std::optional<Workspace> workspace = reader.find<Workspace>(caller.workspace);
  if (!workspace || workspace->is_being_erased) return false;
  if (caller.id == admin_key_caller) return true;
  const std::optional<ApiKey> key = reader.find<ApiKey>(caller.id);
  const Result<Standing> latest =
      key ? standing_of_key(reader, *key, workspace->name)
          : standing_of_user(reader, static_cast<RecordId>(caller.id), workspace->name);
  return latest && now < latest->expires_at && latest->caller.may(right) &&
         (latest->caller.is_admin || !caller.is_admin);
}

}  // namespace linnet
