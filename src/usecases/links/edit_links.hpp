#pragma once

#include "base/async/future.hpp"
#include "base/crypto/passwords.hpp"
#include "links/fields/link_details.hpp"
#include "links/link_editor.hpp"
#include "links/link_policy.hpp"
#include "safety/checks/safety_checker.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

struct LinkEdit {
  LinkDetails details;
  std::optional<LinkState> state;
};

/// For use cases: LinkEditor::change, for a caller who may edit and a link that they reach.
Future<Result<Link>> change_own_link(LinkEditor& editor, const CallContext& call, LinkName name,
                                     LinkEditor::Edit edit);

/// Changes, deletes and restores a caller's links. New destinations get the safety checks of a new link's.
class EditLinks {
 public:
  EditLinks(const LinkPolicy& policy, LinkEditor& editor, SafetyChecker& safety, Passwords& passwords)
      : policy_(policy), editor_(editor), safety_(safety), passwords_(passwords) {}

  Future<Result<Link>> edit(const CallContext& call, LinkName name, LinkEdit wanted);
  Future<Result<Link>> remove(const CallContext& call, LinkName name);
  Future<Result<Link>> restore(const CallContext& call, LinkName name);

 private:
  const LinkPolicy& policy_;
  LinkEditor& editor_;
  SafetyChecker& safety_;
  Passwords& passwords_;
};

}  // namespace linnet
