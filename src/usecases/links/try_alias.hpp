#pragma once

#include "base/async/future.hpp"
#include "safety/checks/safety_checker.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

struct AliasAnswer {
  /// What a create would be refused with. Nothing if the alias is free.
  std::optional<Error> refusal;
};

/// Says whether a create could have an alias, and makes nothing.
class TryAlias {
 public:
  TryAlias(LinkReader& links, NameClaims& claims, SafetyChecker& safety)
      : links_(links), claims_(claims), safety_(safety) {}

  /// Fails only if that cannot be told.
  Future<Result<AliasAnswer>> ask(const CallContext& call, LinkName alias);

 private:
  Future<Result<>> rehearse(const CallContext& call, LinkName alias);

  LinkReader& links_;
  NameClaims& claims_;
  SafetyChecker& safety_;
};

}  // namespace linnet
