#include "accounts/keys.hpp"

#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {

std::string hash_token(std::string_view token) { return to_hex(digest(token)); }

std::string new_token(std::string_view prefix) { return std::string(prefix) + random_token(); }

bool is_generated_token(std::string_view token) {
  constexpr std::size_t digits = 64;
  const auto [prefix, random] = cut(token, '_');
  return prefix.size() == 3 && prefix.starts_with("ln") && random.size() == digits &&
         random.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Result<std::string> check_name(std::string_view what, std::string_view name, std::size_t longest) {
  if (!is_utf8(name) || has_control_character(name) || code_points(name).size() > longest)
    return invalid("{} must be one line of at most {} characters.", what, longest);
  return std::string(trim(name));
}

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
  const auto is_twin = [&](const ApiKey* key) {
    return unseal(request.sealing_key.value_or(""), key->sealed_secret) == request.secret;
  };
  if (request.secret && std::ranges::any_of(revision.directory.owned_by<ApiKey>(workspace), is_twin))
    return make_error(ErrorCode::conflict, "Another key has this token. Revoke that one first.");
  TRY(revision.require_room<ApiKey>(1000));
  auto issued = issue<ApiKey>(revision, workspace, "lnt_", request.expires_at);
  ApiKey& key = issued.record;
  key.name = name;
  key.prefix = issued.token.substr(0, prefix_size);
  key.role = *role;
  key.is_admin = is_admin;
  key.domain = request.domain.value_or(DomainId{});
  if (const auto* const user = revision.directory.find<User>(revision.caller.id)) key.user = user->id;
  if (const auto* const parent = revision.directory.find<ApiKey>(revision.caller.id)) key.user = parent->user;
  if (request.sealing_key)
    key.sealed_secret = seal(*request.sealing_key, request.secret.value_or(issued.token));
  revision.put(key);
  return issued;
}

}  // namespace linnet
