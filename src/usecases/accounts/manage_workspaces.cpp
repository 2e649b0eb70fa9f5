#include "usecases/accounts/manage_workspaces.hpp"

#include "accounts/people.hpp"
#include "usecases/accounts/revising.hpp"

namespace linnet {

std::optional<Role> ManageWorkspaces::role_in(const CallContext& call, const Workspace& workspace) {
  if (call.caller.is_admin || call.caller.workspace == id_of(workspace)) return call.caller.role;
  const Membership* const membership =
      call.directory->membership(static_cast<RecordId>(call.caller.id), id_of(workspace));
  return membership == nullptr ? std::nullopt : std::optional(membership->role);
}

Result<std::vector<const Workspace*>> ManageWorkspaces::list(const CallContext& call) {
  TRY(call.require(Right::known));
  return call.directory->select<Workspace>(
      [&](const Workspace& one) { return role_in(call, one).has_value(); });
}

Future<Result<Workspace>> ManageWorkspaces::create(const CallContext& call, std::string name) {
  return revise<Workspace>(accounts_, call, Right::administer, [name = std::move(name)](Revision& revision) {
    return create_workspace(revision, name);
  });
}

Future<Result<Workspace>> ManageWorkspaces::set_trust(const CallContext& call, std::string name,
                                                      std::optional<bool> is_trusted) {
  return revise<Workspace>(accounts_, call, Right::administer,
                           [name = std::move(name), is_trusted](Revision& revision) -> Result<Workspace> {
                             const auto* const found = revision.directory.named<Workspace>(name);
                             if (found == nullptr)
                               return make_error(ErrorCode::not_found, "There is no workspace {}.",
                                                 quote(name));
                             if (is_trusted == false && id_of(*found) == first_workspace)
                               return invalid("The first workspace is always trusted.");
                             Workspace workspace = *found;
                             workspace.is_trusted = is_trusted.value_or(workspace.is_trusted);
                             revision.put(workspace);
                             return workspace;
                           });
}

}  // namespace linnet
