#pragma once

#include "accounts/accounts.hpp"
#include "base/async/future.hpp"
#include "links/link_creator.hpp"
#include "links/link_editor.hpp"
#include "links/link_policy.hpp"
#include "safety/checks/safety_checker.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// A new link, before it is given its fields.
Link blank_link(const LinkPolicy& policy, const Caller& creator, DomainId domain, Code code, Instant now);

/// The last step of a create and of an import: it stores links that have passed their checks.
class StoreNewLinks {
 public:
  StoreNewLinks(LinkCreator& creator, LinkEditor& editor, SafetyChecker& safety, const Accounts& accounts)
      : creator_(creator), editor_(editor), safety_(safety), accounts_(accounts) {}

  /// `reasons` says for each item why it is in quarantine, if it is. Those links join the moderation queue.
  Future<Result<CreateAnswers>> store(Drafts drafts, std::vector<std::string> reasons);

 private:
  [[nodiscard]] bool has_lost_its_domain(const Link& link) const;

  LinkCreator& creator_;
  LinkEditor& editor_;
  SafetyChecker& safety_;
  const Accounts& accounts_;
};

}  // namespace linnet
