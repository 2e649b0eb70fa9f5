#include "accounts/rules/domains.hpp"

#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

constexpr std::array destination_fields{std::pair("root_url", &Domain::root_url),
                                        std::pair("not_found_url", &Domain::not_found_url),
                                        std::pair("expired_url", &Domain::expired_url)};

Error taken(std::string_view host) {
  return make_error(ErrorCode::conflict, "The domain {} is in use here already.", quote(host));
}

Result<std::string> check_destination(std::string_view field, const std::string& url,
                                      const TargetPolicy& policy, std::span<const WebUrl> own_bases) {
  if (url.empty()) return url;
  const auto target = TargetUrl::check(url, policy, own_bases);
  if (!target) return make_error(target.error().code, "\"{}\": {}", field, target.error().message);
  const auto parsed = WebUrl::parse(target->text());
  if (contains(target->text(), path_placeholder) && (!parsed || contains(parsed->origin(), '{')))
    return make_error(ErrorCode::invalid_url, "\"{}\": {} must come after the host and its slash.", field,
                      path_placeholder);
  return target->text();
}

}  // namespace

Result<std::string> check_host_name(std::string_view text) {
  constexpr std::size_t longest = 245;
  const Error wrong = invalid(
      "{} is not a domain name. Give one such as go.example.com, with no scheme or port.", quote(text));
  if (!is_utf8(text) || has_control_character(text)) return wrong;
  const auto host = Host::parse(trim(text));
  if (!host || host->address()) return wrong;
  std::string name = host->text();
  if (name.ends_with('.')) name.pop_back();
  const auto is_label = [](std::string_view label) {
    return !label.empty() && label.size() < 64 &&
           std::ranges::all_of(label, [](char c) { return is_alphanumeric(c) || is_one_of(c, "-_"); });
  };
  if (name.empty() || name.size() > longest || !std::ranges::all_of(split(name, '.'), is_label)) return wrong;
  return name;
}

bool may_use(const Caller& caller, const Domain& domain) {
  if (caller.domain && *caller.domain != domain.domain_id()) return false;
  return domain.domain_id() == default_domain || (!domain.is_removed && domain.workspace == caller.workspace);
}

bool may_choose_alias(const Caller& caller, const Domain& domain) {
  if (domain.alias_policy == "none") return caller.is_admin;
  return domain.alias_policy != "owners" || caller.role == Role::owner;
}

std::optional<Claim> claim_on(AccountReader& reader, WorkspaceId workspace, std::string_view host) {
  for (const Claim& claim : reader.all<Claim>(by::workspace(workspace))) {
    if (claim.host == host) return claim;
  }
  return std::nullopt;
}

Result<Claim> claim_host(Revision& revision, const std::string& host) {
  if (const auto domain = revision.one<Domain>(by::name(host)); domain && !domain->is_removed)
    return taken(host);
  if (const auto earlier = claim_on(revision, revision.caller.workspace, host)) return *earlier;
  TRY(revision.require_room<Claim>(100));
  auto claim = revision.make<Claim>(revision.caller.workspace);
  claim.host = host;
  claim.proof = "linnet-verify=" + to_hex(random_bytes(16));
  revision.put(claim);
  return claim;
}

Result<Domain> grant_host(Revision& revision, const std::string& host) {
  const std::optional<Domain> earlier = revision.one<Domain>(by::name(host));
  if (earlier && !earlier->is_removed) return taken(host);
  revision.remove_all<Claim>(by::name(host));
  auto domain = revision.make<Domain>(revision.caller.workspace);
  domain.host = host;
  if (earlier) domain.id = earlier->id;
  revision.put(domain);
  return domain;
}

void remove_domain(Revision& revision, const Domain& domain) {
  Domain removed;
  static_cast<Record&>(removed) = static_cast<const Record&>(domain);
  removed.host = domain.host;
  removed.is_removed = true;
  revision.put(removed);
  std::optional<Workspace> workspace = revision.find<Workspace>(domain.workspace);
  if (!workspace || workspace->default_host != domain.host) return;
  workspace->default_host.clear();
  revision.put(*workspace, domain.workspace);
}

Result<Domain> check_domain(const Directory& directory, const Domain& old, Domain domain,
                            const TargetPolicy& policy, std::span<const WebUrl> own_bases) {
  for (const auto& [field, url] : destination_fields) {
    if (old.*url == domain.*url) continue;
    TRY_ASSIGN(auto checked, check_destination(field, domain.*url, policy, own_bases));
    domain.*url = std::move(checked);
  }
  if (const auto root = WebUrl::parse(domain.root_url); root && domain.root_url != old.root_url) {
    const Domain* const serving =
        directory.domain_serving(root->host.without_final_dots(), own_bases.front().host.text());
    const bool is_its_host = serving != nullptr && serving->id == old.id;
    const bool is_own = domain.host.empty()
                            ? std::ranges::any_of(own_bases,
                                                  [&](const WebUrl& base) {
                                                    return base.host == root->host &&
                                                           base.port == root->port && base.rest == root->rest;
                                                  })
                            : is_its_host;
    if (is_own)
      return make_error(ErrorCode::invalid_url, "\"root_url\" is the domain's own root, which would loop.");
  }
  if (const std::string& name = domain.alias_policy;
      !name.empty() && name != "open" && name != "owners" && name != "none")
    return invalid("\"alias_policy\" must be open, owners or none.");
  return domain;
}

std::vector<std::string> new_destinations(const Domain& old, const Domain& domain) {
  std::vector<std::string> destinations;
  for (const auto& [field, url] : destination_fields) {
    if (old.*url != domain.*url && !(domain.*url).empty()) destinations.push_back(domain.*url);
  }
  return destinations;
}

}  // namespace linnet
