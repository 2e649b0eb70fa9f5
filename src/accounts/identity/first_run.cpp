#include "accounts/identity/first_run.hpp"

#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"

namespace linnet {

bool FirstRun::is_due(const Directory& directory) {
  return directory.select<User>([](const User& user) { return user.is_admin; }).empty();
}

/// The signature covers the first workspace's founder, whom `make_admin` sets. So a used token stays invalid
/// even if that admin is later removed.
std::string FirstRun::signature(std::string_view expiry, const Directory& directory) const {
  constexpr std::size_t size = 16;
  return to_hex(
      hmac_sha256(secret_, fmt::format("{} {}", expiry, directory.find<Workspace>(first_workspace)->founder))
          .substr(0, size));
}

std::string FirstRun::token(const Directory& directory, Instant now) const {
  const std::string expiry =
      fmt::format("{:x}", (now + std::chrono::days(1)).time_since_epoch() / Seconds(1));
  return expiry + '-' + signature(expiry, directory);
}

Result<> FirstRun::check(std::string_view token, const Directory& directory, Instant now) const {
  if (!is_due(directory))
    return make_error(ErrorCode::conflict,
                      "This server has its admin already. Sign in, or ask them to invite you.");
  const auto [expiry, given] = cut(token, '-');
  if (!secrets_match(given, signature(expiry, directory)) ||
      now.time_since_epoch() / Seconds(1) >= parse_integer<std::int64_t>(expiry, 16))
    return forbidden(
        "This link is incomplete, used or over a day old. The server prints a new one when it starts.");
  return Done{};
}

Result<User> FirstRun::make_admin(Revision& revision, std::string_view token, User user) const {
  TRY(check(token, revision.directory, revision.now));
  user.is_admin = true;
  set_role(revision, user.id, first_workspace, Role::owner);
  Workspace workspace = *revision.directory.find<Workspace>(first_workspace);
  workspace.founder = user.id;
  revision.put(workspace);
  return save_user(revision, std::move(user));
}

}  // namespace linnet
