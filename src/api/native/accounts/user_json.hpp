#pragma once

#include "api/native/listing.hpp"

namespace linnet::api {

/// Opens the object. The role is the one that they have in the caller's workspace.
inline JsonWriter& write_user(JsonWriter& out, const User& user, std::optional<Role> role) {
  begin_record(out, user).name("email").string_or_null(user.email).name("name").string_or_null(user.name);
  out.name("subject").string_or_null(user.subject).name("is_admin").boolean(user.is_admin);
  out.name("admin_pending")
      .boolean(user.is_admin_pending)
      .name("email_verified")
      .boolean(user.is_email_proven);
  out.name("former_email")
      .string_or_null(user.former_email)
      .name("has_password")
      .boolean(!user.password_hash.empty());
  out.name("has_second_factor").boolean(user.has_second_factor);
  out.name("has_suspended_keys").boolean(user.has_suspended_keys);
  return out.name("role").string_or_null(role ? name_of(*role) : "");
}

}  // namespace linnet::api
