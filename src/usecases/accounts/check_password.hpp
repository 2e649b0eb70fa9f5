// Checking a password in such a way that other people's wrong guesses cannot lock a user out.
//
// A browser that signs in gets device tokens, which outlast its sessions: one for each of its last few users,
// signed with that user's password hash. They open nothing. They only give the browser's guesses at that
// password a count of their own.
#pragma once

#include "base/crypto/passwords.hpp"
#include "safety/limits/challenge.hpp"
#include "usecases/call_context.hpp"

namespace linnet {

/// Somebody's attempt to show that they are a user.
struct PasswordAttempt {
  std::string email;
  std::string password;
  /// A solved challenge, or empty.
  std::string proof;
  /// The browser's, as `device_tokens_after` gave them.
  std::string device_tokens;
  /// What the caller was admitted with, if anything.
  std::string own_token;
};

/// What a browser is to keep once it has signed in as this user. Empty if nothing changes.
std::string device_tokens_after(std::string_view before, const User& user);

/// Checks users' passwords, and hashes new ones.
class CheckPassword {
 public:
  CheckPassword(Passwords& passwords, const Challenges& challenges)
      : passwords_(passwords), challenges_(challenges) {}

  /// Fails unless it is the password of the user with that email. That takes as long if there is no such
  /// user.
  Future<Result<const User*>> check(const CallContext& call, PasswordAttempt attempt);
  /// Refuses one that is too weak.
  Future<Result<std::string>> hash_new(std::string password);

 private:
  Passwords& passwords_;
  const Challenges& challenges_;
};

}  // namespace linnet
