#pragma once

#include "accounts/accounts.hpp"
#include "base/async/future.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// Lists a caller's workspaces, and lets an admin make and change any.
class ManageWorkspaces {
 public:
  explicit ManageWorkspaces(Accounts& accounts) : accounts_(accounts) {}

  static Result<std::vector<const Workspace*>> list(const CallContext& call);
  /// The caller's role there, if they have one.
  static std::optional<Role> role_in(const CallContext& call, const Workspace& workspace);
  Future<Result<Workspace>> create(const CallContext& call, std::string name);
  /// With no value, nothing changes.
  Future<Result<Workspace>> set_trust(const CallContext& call, std::string name,
                                      std::optional<bool> is_trusted);

 private:
  Accounts& accounts_;
};

}  // namespace linnet
