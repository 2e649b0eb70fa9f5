#pragma once

#include "accounts/revision.hpp"

namespace linnet {

/// A record, and the token of which it keeps only the hash.
template <class Kind>
struct Issued {
  Kind record;
  std::string token;
};

/// A token is 256 random bits, so a quick hash hides it as well as a slow one would.
std::string hash_token(std::string_view token);
std::string new_token(std::string_view prefix);
/// Whether it has the form of one that Linnet made, which no number of guesses could find.
bool is_generated_token(std::string_view token);

template <class Kind>
Issued<Kind> issue(Revision& revision, WorkspaceId workspace, std::string_view prefix, Instant expires_at) {
  Issued<Kind> issued{revision.make<Kind>(workspace), new_token(prefix)};
  issued.record.token_hash = hash_token(issued.token);
  issued.record.expires_at = expires_at;
  return issued;
}

/// Null if there is none, or it has expired.
template <class Kind>
const Kind* with_token(const Directory& directory, std::string_view token, Instant now) {
  const Kind* const record = directory.named<Kind>(hash_token(token));
  return record != nullptr && now < record->expires_at ? record : nullptr;
}

/// One line of up to 200 characters, trimmed. `what` starts the error's message.
Result<std::string> check_name(std::string_view what, std::string_view name, std::size_t longest = 200);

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

inline std::string_view role_name(const ApiKey& key) { return key.is_admin ? "admin" : name_of(key.role); }

}  // namespace linnet
