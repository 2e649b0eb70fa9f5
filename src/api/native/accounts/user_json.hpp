#pragma once

#include "accounts/people.hpp"
#include "api/native/accounts/account_calls.hpp"
#include "api/native/accounts/sign_in.hpp"
#include "base/crypto/passwords.hpp"

namespace linnet::api {

/// Opens the object. The role is the one that they have in the caller's workspace.
inline JsonWriter& write_user(JsonWriter& out, const User& user, std::optional<Role> role) {
  begin_record(out, user).name("email").string_or_null(user.email).name("name").string_or_null(user.name);
  out.name("subject").string_or_null(user.subject).name("is_admin").boolean(user.is_admin);
  return out.name("role").string_or_null(role ? name_of(*role) : "");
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

}  // namespace linnet::api
