#pragma once

#include "base/async/future.hpp"
#include "base/crypto/passwords.hpp"
#include "links/fields/link_details.hpp"
#include "links/link_editor.hpp"
#include "links/link_policy.hpp"
#include "safety/checks/safety_checker.hpp"
#include "usecases/call_context.hpp"
#include "usecases/links/link_names.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

struct LinkEdit {
  LinkDetails details;
  std::optional<LinkState> state;
  /// After the details, these are removed, and then those are added.
  std::vector<std::string> remove_tags;
  std::vector<std::string> add_tags;
};

/// Which versions of a link its caller has seen, and is content to change.
struct SeenVersions {
  /// Any, when absent.
  std::optional<std::vector<std::uint32_t>> versions;

  [[nodiscard]] Result<> check(const Link& link) const;
};

/// For a link that is no longer the one that a call was meant for.
Error link_has_changed(const Link& link);

/// For use cases: LinkEditor::change, for a caller who may edit and a link that they reach.
Future<Result<Link>> change_own_link(LinkEditor& editor, const CallContext& call, LinkName name,
                                     LinkEditor::Edit edit);

/// Changes, deletes and restores a caller's links. New destinations get the safety checks of a new link's.
class EditLinks {
 public:
  EditLinks(const LinkPolicy& policy, LinkEditor& editor, LinkNames& names, SafetyChecker& safety,
            Passwords& passwords)
      : policy_(policy), editor_(editor), names_(names), safety_(safety), passwords_(passwords) {}

  Future<Result<Link>> edit(const CallContext& call, LinkName name, LinkEdit wanted, SeenVersions seen = {});
  Future<Result<Link>> remove(const CallContext& call, LinkName name, SeenVersions seen = {});
  Future<Result<Link>> restore(const CallContext& call, LinkName name);

  /// An edit whose values have passed, and whose destinations have had no safety check yet.
  struct Checked {
    LinkEditor::Edit apply;
    std::vector<std::string> destinations;
  };
  /// For use cases that make the same edit to many links.
  Future<Result<Checked>> check(const CallContext& call, LinkEdit wanted);
  /// Has the moderators hear of an edit that changed a link's state.
  Future<Done> note_state(const Link& edited, LinkState before, Verdict verdict);
  static Result<Link> restored(Link link);

 private:
  const LinkPolicy& policy_;
  LinkEditor& editor_;
  LinkNames& names_;
  SafetyChecker& safety_;
  Passwords& passwords_;
};

}  // namespace linnet
