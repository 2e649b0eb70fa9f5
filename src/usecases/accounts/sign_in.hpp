#pragma once

#include "accounts/accounts.hpp"
#include "accounts/identity/first_run.hpp"
#include "accounts/identity/oidc.hpp"
#include "accounts/keys.hpp"
#include "base/async/future.hpp"
#include "usecases/accounts/check_password.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

struct SignedIn {
  User user;
  Issued<Session> session;
};

struct FirstAdmin {
  /// From the link that the server printed.
  std::string token;
  std::string email;
  std::string name;
  std::string password;
};

/// Every way to start a session, and the way to end one.
class SignIn {
 public:
  SignIn(Accounts& accounts, CheckPassword& passwords, const FirstRun& first_run, OidcClient& oidc)
      : accounts_(accounts), passwords_(passwords), first_run_(first_run), oidc_(oidc) {}

  Future<Result<SignedIn>> with_password(const CallContext& call, PasswordAttempt attempt);
  /// Makes the server's first admin.
  Future<Result<SignedIn>> set_up(const CallContext& call, FirstAdmin wanted);

  [[nodiscard]] const OidcOptions& provider() const { return oidc_.options(); }
  /// The two halves of a sign-in at the provider.
  Future<Result<OidcClient::Departure>> depart(std::string return_url) {
    return oidc_.depart(std::move(return_url));
  }
  Future<Result<SignedIn>> arrive(const CallContext& call, OidcClient::Arrival arrival);

  Future<Result<>> sign_out(const CallContext& call, std::string token);

 private:
  Accounts& accounts_;
  CheckPassword& passwords_;
  const FirstRun& first_run_;
  OidcClient& oidc_;
};

}  // namespace linnet
