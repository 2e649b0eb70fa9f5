#pragma once

#include "accounts/people.hpp"

namespace linnet {

/// The way in for a server's first admin. It keeps no state, and any thread may use it.
class FirstRun {
 public:
  /// The same on every node.
  explicit FirstRun(std::string secret) : secret_(std::move(secret)) {}

  /// Whether no user is an admin.
  static bool is_due(const Directory& directory);

  /// It holds for a day, and only until there has been an admin.
  [[nodiscard]] std::string token(const Directory& directory, Instant now) const;
  [[nodiscard]] Result<> check(std::string_view token, const Directory& directory, Instant now) const;

  /// `user` has an email address, a name and a password's hash.
  [[nodiscard]] Result<User> make_admin(Revision& revision, std::string_view token, User user) const;

 private:
  [[nodiscard]] std::string signature(std::string_view expiry, const Directory& directory) const;

  std::string secret_;
};

}  // namespace linnet
