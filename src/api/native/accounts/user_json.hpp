#pragma once

#include "accounts/people.hpp"
#include "api/native/listing.hpp"
#include "base/crypto/passwords.hpp"

namespace linnet::api {

/// Opens the object. The role is the one that they have in the caller's workspace.
inline JsonWriter& write_user(JsonWriter& out, const User& user, std::optional<Role> role) {
  begin_record(out, user).name("email").string_or_null(user.email).name("name").string_or_null(user.name);
  out.name("subject").string_or_null(user.subject).name("is_admin").boolean(user.is_admin);
  return out.name("role").string_or_null(role ? name_of(*role) : "");
}

}  // namespace linnet::api
