#pragma once

#include "accounts/accounts.hpp"
#include "base/async/future.hpp"
#include "links/link_editor.hpp"
#include "usecases/call_context.hpp"
#include "usecases/links/find_links.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// Erases one link's clicks, with those that it had before an import.
class EraseClicks {
 public:
  EraseClicks(ClickStore& clicks, FindLinks& links, LinkEditor& editor, Accounts& accounts,
              const Clock& clock)
      : clicks_(clicks), links_(links), editor_(editor), accounts_(accounts), clock_(clock) {}

  /// The link may be one that is deleted.
  Future<Result<>> erase(const CallContext& call, LinkName name);

 private:
  ClickStore& clicks_;
  FindLinks& links_;
  LinkEditor& editor_;
  Accounts& accounts_;
  const Clock& clock_;
};

}  // namespace linnet
