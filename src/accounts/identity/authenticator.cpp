#include "accounts/identity/authenticator.hpp"

#include "accounts/people.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

Error unknown_token() {
  return make_error(ErrorCode::unauthorized,
                    "The API key is not one that this server knows. It may have expired or been revoked.");
}

/// The caller as they act in the workspace `name`. `home` is the caller in their default workspace.
Result<Caller> in_workspace(const Directory& directory, Caller home, std::string_view name) {
  if (name.empty()) return home;
  if (const auto* const workspace = directory.named<Workspace>(name);
      workspace != nullptr && !workspace->is_being_erased) {
    if (home.is_admin || home.workspace == id_of(*workspace)) {
      home.workspace = id_of(*workspace);
      return home;
    }
    if (const Membership* const membership =
            directory.membership(static_cast<RecordId>(home.id), id_of(*workspace)))
      return Caller{home.id, membership->workspace, false, membership->role};
  }
  return make_error(ErrorCode::not_found, "You have no workspace named {}.", quote(name));
}

Result<Caller> as_user(const Directory& directory, const User* user, std::string_view workspace) {
  if (user == nullptr) return unknown_token();
  Caller home{CallerId{user->id}, first_workspace, user->is_admin};
  const auto memberships = directory.memberships_of(user->id);
  if (!memberships.empty()) home.workspace = memberships.front()->workspace;
  if (!user->is_admin && !memberships.empty()) home.role = memberships.front()->role;
  if (!user->is_admin && memberships.empty()) home = {home.id, {}, false, std::nullopt};
  return in_workspace(directory, home, workspace);
}

/// Whether a key's workspace and its maker still stand behind it. A user's key works only while that user
/// could make it again.
bool is_backed(const Directory& directory, const ApiKey& key) {
  const auto* const workspace = directory.find<Workspace>(key.workspace);
  if (workspace == nullptr || workspace->is_being_erased) return false;
  if (key.user == 0) return true;
  const auto* const user = directory.find<User>(key.user);
  const Membership* const membership = directory.membership(key.user, key.workspace);
  return user != nullptr &&
         (user->is_admin || (!key.is_admin && membership != nullptr && membership->role == Role::owner));
}

Result<Caller> as_key(const Directory& directory, const ApiKey& key, std::string_view workspace) {
  if (!is_backed(directory, key))
    return make_error(ErrorCode::unauthorized, "The user who made this key no longer has the right to it.");
  const auto domain = key.domain == DomainId{} ? std::nullopt : std::optional(key.domain);
  return in_workspace(directory, {CallerId{key.id}, key.workspace, key.is_admin, key.role, domain},
                      workspace);
}

}  // namespace

bool still_may(const Directory& directory, Caller caller, Right right, Instant now) {
  const auto* const workspace = directory.find<Workspace>(caller.workspace);
  if (workspace == nullptr || workspace->is_being_erased) return false;
  if (const auto* const key = directory.find<ApiKey>(caller.id))
    return now < key->expires_at && is_backed(directory, *key) && caller.may(right);
  if (caller.id == admin_key_caller) return true;
  const Result<Caller> user = as_user(directory, directory.find<User>(caller.id), workspace->name);
  return user && user->may(right) && (user->is_admin || !caller.is_admin);
}

bool Authenticator::has_chosen_secret(const Credentials& credentials, const Result<Caller>& caller) const {
  if (credentials.kind != Credentials::Kind::bearer) return credentials.is_chosen;
  if (is_generated_token(credentials.token)) return false;
  return caller ? caller->id == admin_key_caller : admin_key_.matches(credentials.token);
}

Future<Result<Caller>> Authenticator::authenticate(const Credentials& credentials,
                                                   std::string_view workspace) {
  auto directory = accounts_.directory();
  const std::string& token = credentials.token;
  const Instant now = clock_.now();
  if (credentials.kind == Credentials::Kind::signature) {
    const auto* const key = directory->named<ApiKey>(token);
    const bool is_valid = key != nullptr && now < key->expires_at;
    co_return is_valid ? as_key(*directory, *key, workspace) : unknown_token();
  }
  const bool is_bearer = credentials.kind == Credentials::Kind::bearer;
  if (is_bearer && admin_key_.matches(token))
    co_return in_workspace(*directory, {admin_key_caller, first_workspace, true}, workspace);
  if (const auto* const key = is_bearer ? with_token<ApiKey>(*directory, token, now) : nullptr)
    co_return as_key(*directory, *key, workspace);
  if (const auto* const session = with_token<Session>(*directory, token, now))
    co_return as_user(*directory, directory->find<User>(session->user), workspace);
  if (!is_bearer) co_return make_error(ErrorCode::unauthorized, "Your session has ended. Sign in again.");
  if (!jwts_.takes(token)) co_return unknown_token();

  CO_TRY_ASSIGN(const Json claims, co_await jwts_.verify(token));
  const std::string subject = FieldReader{claims}.text("sub");
  const Caller nobody{anonymous_caller, first_workspace, false};
  const auto admitting =
      accounts_.revise(nobody, now, [&](Revision& revision) { return admit_subject(revision, subject); });
  CO_TRY(co_await admitting);
  directory = accounts_.directory();
  co_return as_user(*directory, directory->user_with_subject(subject), workspace);
}

}  // namespace linnet
