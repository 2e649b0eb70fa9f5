#pragma once

#include "accounts/accounts.hpp"
#include "accounts/rules/tokens.hpp"
#include "base/crypto/passwords.hpp"
#include "usecases/links/find_links.hpp"
#include "usecases/links/list_links.hpp"

namespace linnet {

/// What a caller wants to share. With no code, tag or host, it is all that they can reach. All texts are
/// UTF-8.
struct ShareOrder {
  std::optional<std::string> code;
  std::optional<std::string> tag;
  /// With a code, the domain that it is on.
  std::optional<std::string> host;
  std::string name;
  std::optional<std::string> password;
  Instant expires_at = Instant::max();
};

struct ShownShare {
  SharedReport report;
  /// "active", "expired", or "link_gone" while its link is deleted or in another workspace.
  std::string_view status;

  [[nodiscard]] RecordId id() const { return report.id; }
};

/// The shared reports of a caller's workspace. A key that is limited to a domain has only that domain's.
class ManageShares {
 public:
  ManageShares(Accounts& accounts, FindLinks& links, ListLinks& lists, Passwords& passwords)
      : accounts_(accounts), links_(links), lists_(lists), passwords_(passwords) {}

  /// Oldest first.
  Future<Result<std::vector<ShownShare>>> list(const CallContext& call);
  Future<Result<Issued<SharedReport>>> create(const CallContext& call, ShareOrder order);
  Future<Result<>> revoke(const CallContext& call, std::string id);

  /// Makes the caller's reports on a tag follow it to a new name.
  Future<Result<>> follow_tag(const CallContext& call, std::string_view tag, std::string new_name);

 private:
  /// A report with only its code, tag and domain.
  Future<Result<SharedReport>> scope_of(const CallContext& call, const ShareOrder& order);

  Accounts& accounts_;
  FindLinks& links_;
  ListLinks& lists_;
  Passwords& passwords_;
};

}  // namespace linnet
