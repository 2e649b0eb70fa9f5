#include "accounts/rules/keys.hpp"

#include "accounts/rules/members.hpp"
#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {

Result<Issued<ApiKey>> issue_key(Revision& revision, const KeyRequest& request) {
  constexpr std::size_t prefix_size = 10;
  TRY_ASSIGN(const auto name, check_name("A key's name", request.name));
  if (name.empty()) return invalid("\"name\" is missing. Say what the key is for.");
  const bool is_admin = request.role == "admin";
  const std::optional<Role> role = is_admin ? Role::owner : parse_role(request.role);
  if (!role) return invalid("\"role\" must be owner, editor, viewer, creator or admin.");
  if (is_admin && !revision.caller.is_admin) return forbidden("Only an admin can make an admin key.");
  if (is_admin && request.domain) return invalid("An admin key cannot be limited to a domain.");
  if (request.expires_at <= revision.now)
    return invalid("\"expires_at\" is in the past, so the key would never work.");
  if (const auto& secret = request.secret;
      secret && (secret->size() < 10 || secret->size() > 256 || !std::ranges::all_of(*secret, is_visible)))
    return invalid("\"token\" must be 10 to 256 characters of ASCII, with no space.");
  const WorkspaceId workspace = revision.caller.workspace;
  if (is_admin && workspace != first_workspace)
    return invalid("An admin key belongs to the first workspace.");

  // Only in this workspace, since a refusal would tell of another's token.
  const auto is_twin = [&](const ApiKey& key) {
    return unseal(request.sealing_key.value_or(""), key.sealed_secret) == request.secret;
  };
  if (request.secret && std::ranges::any_of(revision.all<ApiKey>(by::workspace(workspace)), is_twin))
    return make_error(ErrorCode::conflict, "Another key has this token. Revoke that one first.");
  TRY(revision.require_room<ApiKey>(1000));
  auto issued = issue(revision.make<ApiKey>(workspace), "lnt_", request.expires_at);
  ApiKey& key = issued.record;
  key.name = name;
  key.prefix = issued.token.substr(0, prefix_size);
  key.role = *role;
  key.is_admin = is_admin;
  key.domain = request.domain.value_or(DomainId{});
  key.user = static_cast<RecordId>(revision.caller.user);
  if (request.sealing_key)
    key.sealed_secret = seal(*request.sealing_key, request.secret.value_or(issued.token));
  revision.put(key);
  return issued;
}

namespace {

void end_invitations_by(Revision& revision, const ApiKey& key) {
  for (const Invitation& invitation : revision.all<Invitation>(by::user(key.id)))
    retire(revision, invitation, invitation.email, 0);
}

}  // namespace

void revoke_key(Revision& revision, const ApiKey& key) {
  retire(revision, key, key.name, key.user);
  end_invitations_by(revision, key);
}

void set_keys_suspended(Revision& revision, User& maker, bool are_suspended) {
  maker.has_suspended_keys = false;
  for (ApiKey& key : revision.all<ApiKey>(by::user(maker.id))) {
    maker.has_suspended_keys = are_suspended;
    key.is_suspended = are_suspended;
    revision.put(key);
    if (are_suspended) end_invitations_by(revision, key);
  }
}

bool is_backed(AccountReader& reader, const ApiKey& key) {
  if (key.is_suspended) return false;
  if (key.user == 0) return true;
  const std::optional<User> maker = reader.find<User>(key.user);
  if (!maker || maker->is_shut_out()) return false;
  return maker->is_admin || (!key.is_admin && role_in(reader, key.user, key.workspace) == Role::owner);
}

}  // namespace linnet
