#pragma once

#include "accounts/accounts.hpp"
#include "accounts/admin_key.hpp"
#include "accounts/jwt_verifier.hpp"

namespace linnet {

/// Tells who a bearer token is from. Any thread may call.
class Authenticator {
 public:
  Authenticator(AdminKey admin_key, Accounts& accounts, JwtVerifier& jwts, const Clock& clock)
      : admin_key_(std::move(admin_key)), accounts_(accounts), jwts_(jwts), clock_(clock) {}

  /// The token is the admin key, an API key, a session's or a JWT. With no workspace named, it is the
  /// caller's first. Both texts must outlive the answer.
  Future<Result<Caller>> authenticate(std::string_view token, std::string_view workspace);

 private:
  AdminKey admin_key_;
  Accounts& accounts_;
  JwtVerifier& jwts_;
  const Clock& clock_;
};

}  // namespace linnet
