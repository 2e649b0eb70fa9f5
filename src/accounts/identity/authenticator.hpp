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
    /// A signed request. The token is the hash of the key whose secret made the signature.
    signature,
    unreadable,
  };

  Kind kind = Kind::none;
  std::string token;
  /// For a signature: whether a person chose the secret that made it.
  bool is_chosen = false;
};

/// Whether a caller who was authenticated earlier still has `right`. For work that outlasts its request.
bool still_may(const Directory& directory, Caller caller, Right right, Instant now);

/// Turns a request's credentials into a Caller: who is calling, in which workspace and with which role. Any
/// thread may call.
class Authenticator {
 public:
  Authenticator(AdminKey admin_key, Accounts& accounts, JwtVerifier& jwts, const Clock& clock)
      : admin_key_(std::move(admin_key)), accounts_(accounts), jwts_(jwts), clock_(clock) {}

  /// An empty `workspace` means the caller's first. The arguments must live until the future has settled.
  Future<Result<Caller>> authenticate(const Credentials& credentials, std::string_view workspace);

  /// Whether the credentials are right, and rest on a secret that a person chose, which somebody else might
  /// therefore guess. `caller` is what `authenticate` gave for them.
  [[nodiscard]] bool has_chosen_secret(const Credentials& credentials, const Result<Caller>& caller) const;

 private:
  AdminKey admin_key_;
  Accounts& accounts_;
  JwtVerifier& jwts_;
  const Clock& clock_;
};

}  // namespace linnet
