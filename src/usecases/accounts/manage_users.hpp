#pragma once

#include "accounts/accounts.hpp"
#include "base/async/future.hpp"
#include "usecases/accounts/check_password.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

struct Member {
  User user;
  /// In the caller's workspace.
  std::optional<Role> role;
};

/// What is absent stays as it is, and an empty text clears its field.
struct UserChanges {
  std::optional<std::string> email;
  std::optional<std::string> name;
  std::optional<std::string> subject;
  std::optional<std::string> password;
  std::optional<bool> is_admin;
  std::optional<std::string> role;
  bool leaves_workspace = false;
  /// Whether the caller named any field but the role, even as null.
  bool names_more_than_role = false;
};

/// The users of a caller's workspace. An owner can change a member's role, an admin anything, and a user
/// their own name and password.
class ManageUsers {
 public:
  ManageUsers(Accounts& accounts, CheckPassword& passwords) : accounts_(accounts), passwords_(passwords) {}

  /// An admin who has named no workspace gets everybody.
  static Result<std::vector<Member>> list(const CallContext& call, bool names_workspace);
  Future<Result<Member>> create(const CallContext& call, UserChanges changes);
  Future<Result<Member>> change(const CallContext& call, std::string id, UserChanges changes);
  /// Takes only the name and the password. `current` must have the present password if there is a new one.
  Future<Result<Member>> change_self(const CallContext& call, UserChanges changes, PasswordAttempt current);

 private:
  /// `pick` gives the user to change.
  Future<Result<Member>> save(const CallContext& call, Right right, UserChanges changes,
                              std::function<Result<User>(Revision&)> pick);

  Accounts& accounts_;
  CheckPassword& passwords_;
};

}  // namespace linnet
