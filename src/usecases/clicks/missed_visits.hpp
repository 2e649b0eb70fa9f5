#pragma once

#include "base/async/future.hpp"
#include "clicks/stats/stats.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// The visits to codes that no link has. All workspaces share the default domain, so its missed codes are for
/// admins.
class MissedVisits {
 public:
  explicit MissedVisits(ClickStore& clicks) : clicks_(clicks) {}

  /// The domains whose missed codes the caller may see.
  static std::vector<const Domain*> domains(const CallContext& call);
  Future<Result<MissedCodes>> list(const CallContext& call, DomainId domain, Period period,
                                   std::size_t limit);
  /// Of all those domains.
  Future<Result<>> erase(const CallContext& call);

 private:
  ClickStore& clicks_;
};

}  // namespace linnet
