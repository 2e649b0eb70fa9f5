#include "accounts/rules/workspaces.hpp"

#include "accounts/rules/domains.hpp"
#include "accounts/rules/members.hpp"
#include "base/crypto/crypto.hpp"

namespace linnet {

Result<> check_workspace_name(std::string_view name) {
  constexpr std::size_t longest = 64;
  const auto is_plain = [](char c) { return (is_alphanumeric(c) && !is_upper(c)) || is_one_of(c, "-_"); };
  if (name.empty() || name.size() > longest || !std::ranges::all_of(name, is_plain))
    return invalid("A workspace's name is 1 to {} small letters, digits, - and _.", longest);
  return Done{};
}

Result<Workspace> create_workspace(Revision& revision, std::string_view name) {
  TRY(check_workspace_name(name));
  if (revision.one<Workspace>(by::name(name)))
    return make_error(ErrorCode::conflict, "There is a workspace named {} already.", quote(name));
  auto workspace = revision.make<Workspace>(first_workspace);
  workspace.name = name;
  revision.put(workspace);
  return workspace;
}

Result<> give_own_workspace(Revision& revision, const User& user) {
  TRY_ASSIGN(const auto workspace, create_workspace(revision, "user-" + to_hex(random_bytes(6))));
  set_role(revision, user, workspace.workspace_id(), Role::owner);
  return Done{};
}

std::optional<Workspace> open_workspace(AccountReader& reader, std::string_view name) {
  const std::optional<Workspace> workspace = reader.one<Workspace>(by::name(name));
  return workspace && !workspace->is_being_erased ? workspace : std::nullopt;
}

Result<> close_workspace(Revision& revision, const Workspace& workspace) {
  if (workspace.workspace_id() == first_workspace) return invalid("The first workspace cannot be erased.");
  const Lookup its = by::workspace(workspace.workspace_id());
  for (const Invitation& invitation : revision.all<Invitation>(its))
    revision.remove_all<MailedLink>(by::invitation(invitation.id));
  revision.remove_all<Membership>(its);
  revision.remove_all<ApiKey>(its);
  revision.remove_all<Invitation>(its);
  revision.remove_all<Claim>(its);
  revision.remove_all<Webhook>(its);
  revision.remove_all<SharedReport>(its);
  revision.remove_all<Removed>(its);
  for (const Domain& domain : revision.all<Domain>(its)) remove_domain(revision, domain);
  Workspace closed = workspace;
  closed.is_being_erased = true;
  revision.put(closed);
  return Done{};
}

}  // namespace linnet
