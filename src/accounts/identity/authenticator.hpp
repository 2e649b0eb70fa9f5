#pragma once

#include "accounts/accounts.hpp"
#include "accounts/identity/admin_key.hpp"
#include "accounts/identity/jwt_verifier.hpp"

namespace linnet {

/// What a request offers as proof of who sent it.
struct Credentials {
  enum class Kind : std::uint8_t {
    none,
    /// The admin key, an API key, a session's token or a JWT.
    bearer,
    /// A session's token.
    cookie,
    /// The hash of a key, whose secret signed the request.
    signature,
    unreadable,
  };

  Kind kind = Kind::none;
  std::string token;
  /// For a signature: whether a person chose the secret that made it.
  bool is_chosen = false;
};

/// For work that outlasts its request: whether a caller who was let in would have this right now.
bool still_may(const Directory& directory, Caller caller, Right right, Instant now);

/// Tells who a request is from. Any thread may call.
class Authenticator {
 public:
  Authenticator(AdminKey admin_key, Accounts& accounts, JwtVerifier& jwts, const Clock& clock)
      : admin_key_(std::move(admin_key)), accounts_(accounts), jwts_(jwts), clock_(clock) {}

  /// With no workspace named, it is the caller's first. The arguments must outlive the answer.
  Future<Result<Caller>> authenticate(const Credentials& credentials, std::string_view workspace);

  /// Whether they are right, by a secret that a person chose and that another might therefore guess.
  [[nodiscard]] bool has_chosen_secret(const Credentials& credentials) const;

 private:
  AdminKey admin_key_;
  Accounts& accounts_;
  JwtVerifier& jwts_;
  const Clock& clock_;
};

}  // namespace linnet
