#pragma once

#include "accounts/accounts.hpp"
#include "usecases/call_context.hpp"

namespace linnet {

struct OwnWorkspace {
  Workspace workspace;
  /// The caller's, there.
  Role role = Role::viewer;
};

/// What is absent stays as it is.
struct WorkspaceChanges {
  /// For admins only.
  std::optional<bool> is_trusted;
  std::optional<bool> requires_second_factor;
  /// Empty for the server's default domain.
  std::optional<std::string> default_host;
};

/// A caller's workspaces. An admin has all of them.
class ManageWorkspaces {
 public:
  explicit ManageWorkspaces(Accounts& accounts) : accounts_(accounts) {}

  Future<Result<Page<OwnWorkspace>>> list(const CallContext& call, IdPage wanted);
  Future<Result<OwnWorkspace>> find(const CallContext& call, std::string name);
  Future<Result<OwnWorkspace>> create(const CallContext& call, std::string name);
  /// For an owner of that workspace, whichever the call is in.
  Future<Result<OwnWorkspace>> change(const CallContext& call, std::string name, WorkspaceChanges changes);
  /// Where the caller's new links should go: the host of their key's domain, or else of their workspace's
  /// default. It is empty if they have neither.
  Future<Result<std::string>> usual_host(const CallContext& call);
  Future<Result<>> leave(const CallContext& call, std::string name);

 private:
  Accounts& accounts_;
};

}  // namespace linnet
