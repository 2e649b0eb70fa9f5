#pragma once

#include "accounts/accounts.hpp"
#include "accounts/keys.hpp"
#include "base/async/future.hpp"
#include "usecases/accounts/check_password.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

struct JoinRequest {
  std::string token;
  /// For a new user.
  std::string name;
  /// With no email.
  PasswordAttempt attempt;
  bool starts_session = false;
};

struct Joined {
  User user;
  Invitation invitation;
  /// Empty unless one was asked for.
  Issued<Session> session;
};

/// Invites people to a caller's workspace, and lets them join.
class ManageInvitations {
 public:
  ManageInvitations(Accounts& accounts, CheckPassword& passwords)
      : accounts_(accounts), passwords_(passwords) {}

  static Result<std::vector<const Invitation*>> list(const CallContext& call);
  Future<Result<Issued<Invitation>>> send(const CallContext& call, std::string email, std::string role);
  Future<Result<>> revoke(const CallContext& call, std::string id);

  /// For anybody who has its token.
  static Result<const Invitation*> find(const CallContext& call, std::string_view token);
  /// Joins as the user who is signed in; or else as the one with the invited address, by their password; or
  /// else as a new user.
  Future<Result<Joined>> join(const CallContext& call, JoinRequest request);

 private:
  Accounts& accounts_;
  CheckPassword& passwords_;
};

}  // namespace linnet
