#pragma once

// Signing in with a password, in such a way that others' wrong guesses cannot lock a user out.
//
// A browser that signs in gets a device cookie, which outlasts its sessions. That has a token for each of its
// last few users, signed with that user's password hash. It opens nothing: it only gives the browser's
// guesses at that password a count of their own.

#include "accounts/people.hpp"
#include "api/native/cookies.hpp"
#include "base/crypto/passwords.hpp"

namespace linnet::api {

struct SignIn {
  std::string email;
  std::string password;
  /// A solved challenge, or empty.
  std::string proof;
};

/// Fails unless it is the password of the user with this email. That takes as long if there is no such user.
Future<Result<const User*>> check_sign_in(Passwords& passwords, const ApiCall& call, SignIn given);

/// Signs a browser in.
http::Response with_session(http::Response response, const Issued<Session>& session, const User& user,
                            const ApiCall& call);

}  // namespace linnet::api
