#pragma once

#include "accounts/people.hpp"
#include "api/native/accounts/account_calls.hpp"
#include "api/native/cookies.hpp"
#include "base/passwords.hpp"

namespace linnet::api {

/// Opens the object. The role is the one that they have in the caller's workspace.
inline JsonWriter& write_user(JsonWriter& out, const User& user, std::optional<Role> role) {
  begin_record(out, user).name("email").string_or_null(user.email).name("name").string_or_null(user.name);
  out.name("subject").string_or_null(user.subject).name("is_admin").boolean(user.is_admin);
  return out.name("role").string_or_null(role ? name_of(*role) : "");
}

/// Signs a browser in.
inline http::Response with_session(http::Response response, const Issued<Session>& session,
                                   const ApiCall& call) {
  Cookie::of_session(call.bases.front())
      .set(response, session.token, std::chrono::floor<Seconds>(session.record.expires_at - call.now));
  return response;
}

/// Of a password that a user chose. Nothing if there is none.
inline Future<Result<std::optional<std::string>>> hash_new_password(Passwords& passwords,
                                                                    std::optional<std::string> password) {
  if (!password) co_return std::nullopt;
  std::string text = std::move(*password);
  if (const Result<> fits = check_new_password(text); !fits) co_return fits.error();
  auto hash = co_await passwords.hash(std::move(text));
  if (!hash) co_return hash.error();
  co_return std::move(*hash);
}

/// Fails unless it is the password of the user with this email. That takes as long if there is no such user.
inline Future<Result<const User*>> check_sign_in(Passwords& passwords, const ApiCall& call, std::string email,
                                                 std::string password) {
  email = check_email(email).value_or("");
  const auto* const user = call.directory->named<User>(email);
  Guess guess{"user " + email, call.request.client().address, user == nullptr ? "" : user->password_hash,
              std::move(password)};
  const Result<bool> is_right = co_await passwords.check(std::move(guess));
  if (!is_right) co_return is_right.error();
  if (!*is_right)
    co_return make_error(ErrorCode::unauthorized, "The email address or the password is wrong.");
  co_return user;
}

}  // namespace linnet::api
