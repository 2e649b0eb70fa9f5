#pragma once

#include "usecases/links/edit_links.hpp"
#include "usecases/links/find_links.hpp"

namespace linnet {

/// Gives a link on the default domain to another workspace.
class MoveLink {
 public:
  MoveLink(FindLinks& finder, LinkNames& names, LinkEditor& editor, LinkReader& links, NameClaims& claims,
           SafetyChecker& safety)
      : finder_(finder), names_(names), editor_(editor), links_(links), claims_(claims), safety_(safety) {}

  /// `there` is the same caller, as they are admitted in the other workspace.
  Future<Result<Link>> move(const CallContext& call, Caller there, LinkName name, SeenVersions seen);

 private:
  Future<Result<Link>> hand_over(const CallContext& call, const Caller& there, const Link& link);
  /// Brings what is stored under one of a link's names into the link's workspace. It can be repeated.
  Future<Result<>> bring_along(const CallContext& call, const Link& link, std::string code);

  FindLinks& finder_;
  LinkNames& names_;
  LinkEditor& editor_;
  LinkReader& links_;
  NameClaims& claims_;
  SafetyChecker& safety_;
};

}  // namespace linnet
