#pragma once

#include "accounts/accounts.hpp"
#include "base/async/future.hpp"
#include "links/link_creator.hpp"
#include "links/link_editor.hpp"
#include "links/link_policy.hpp"
#include "safety/checks/safety_checker.hpp"
#include "usecases/call_context.hpp"
#include "usecases/links/link_names.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// A new link, before it is given its fields.
Link blank_link(const LinkPolicy& policy, const Caller& creator, DomainId domain, Code code, Instant now);

/// The last step of a create and of an import: it stores links that have passed their checks.
class StoreNewLinks {
 public:
  StoreNewLinks(LinkCreator& creator, LinkEditor& editor, LinkNames& names, SafetyChecker& safety,
                const Accounts& accounts)
      : creator_(creator), editor_(editor), names_(names), safety_(safety), accounts_(accounts) {}

  /// `reasons` says for each item why it is in quarantine, if it is. Those links join the moderation queue.
  /// The links' extra aliases must have been vetted.
  Future<Result<CreateAnswers>> store(const CallContext& call, Drafts drafts,
                                      std::vector<std::string> reasons);

 private:
  [[nodiscard]] bool has_lost_its_domain(const Link& link) const;
  /// `is_repeatable` says that a repeat of the call would be answered with the same links.
  Future<Result<>> take_aliases(const CallContext& call, CreateAnswers& answers, bool is_repeatable);
  /// Deletes a link that has just been stored, and puts the refusal in its place.
  Future<Done> withdraw(CallerId by, Result<Created>& answer, Error refusal);

  LinkCreator& creator_;
  LinkEditor& editor_;
  LinkNames& names_;
  SafetyChecker& safety_;
  const Accounts& accounts_;
};

}  // namespace linnet
