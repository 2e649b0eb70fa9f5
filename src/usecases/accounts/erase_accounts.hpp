#pragma once

#include "accounts/accounts.hpp"
#include "base/async/future.hpp"
#include "links/link_copies.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

struct ErasureQuery;

/// What becomes of the links that an erased user made.
enum class TheirLinks : std::uint8_t { erase, keep };

/// Erases a workspace or a user, for an admin.
///
/// An erasure first shuts its subject out, then empties the links, and last removes the record. So if it is
/// cut short, the same call finishes it.
class EraseAccounts {
 public:
  EraseAccounts(Accounts& accounts, LinkUpkeep& links, LinkLister& lister, ClickStore& clicks, Evict evict,
                LetterCase letter_case, const Clock& clock)
      : accounts_(accounts),
        links_(links),
        lister_(lister),
        clicks_(clicks),
        evict_(std::move(evict)),
        letter_case_(letter_case),
        clock_(clock) {}

  Future<Result<>> erase_workspace(const CallContext& call, std::string name);
  Future<Result<>> erase_user(const CallContext& call, std::string id, TheirLinks fate);

 private:
  /// With their clicks. The query must outlive the answer.
  Future<Result<>> erase_links(CallerId by, const ErasureQuery& wanted);

  Accounts& accounts_;
  LinkUpkeep& links_;
  LinkLister& lister_;
  ClickStore& clicks_;
  Evict evict_;
  LetterCase letter_case_;
  const Clock& clock_;
};

}  // namespace linnet
