#pragma once

#include "accounts/rules/tokens.hpp"

namespace linnet {

struct KeyRequest {
  std::string name;
  /// One of `role_names`, or "admin".
  std::string role;
  std::optional<DomainId> domain;
  Instant expires_at = Instant::max();
  /// For a key that signs: what its secret is encrypted with, and that secret unless it is the key itself.
  std::optional<std::string> sealing_key;
  std::optional<std::string> secret;
};

/// In the caller's workspace.
Result<Issued<ApiKey>> issue_key(Revision& revision, const KeyRequest& request);

/// Its name stays for the audit log. Invitations that it made end, unless a user stands behind them.
void revoke_key(Revision& revision, const ApiKey& key);
/// For all the keys that a user has made. The caller stores the user.
void set_keys_suspended(Revision& revision, User& maker, bool are_suspended);

/// Whether a key's maker still stands behind it. A user's key works only while that user could make it again.
bool is_backed(AccountReader& reader, const ApiKey& key);

inline std::string_view role_name(const ApiKey& key) { return key.is_admin ? "admin" : name_of(key.role); }

}  // namespace linnet
