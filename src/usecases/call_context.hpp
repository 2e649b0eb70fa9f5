#pragma once

#include "accounts/directory.hpp"
#include "base/async/fair_queue.hpp"
#include "base/system/ip_address.hpp"
#include "links/model/link.hpp"
#include "links/targets/web_url.hpp"

namespace linnet {

/// Who is calling, and how they reached the server. Every use case takes one, and it must outlive the answer.
struct CallContext {
  Caller caller{};
  /// As it was when the caller was admitted.
  std::shared_ptr<const Directory> directory;
  Instant now;
  /// Every base URL that is known to reach this service. Short URLs use the first.
  std::vector<WebUrl> bases;
  /// The host of the base URL that is set, whatever host the call came by.
  std::string_view base_host;
  Remote client;
  /// Of the caller's workspace. Empty if they are in none.
  std::string workspace_name;
  /// Nothing unless the caller was admitted by one.
  std::optional<Session> session;
  Departure departure;

  /// Who takes turns at the accounts: a user with all their keys, a key that no user made, or else an
  /// address.
  [[nodiscard]] std::uint64_t asker() const;
  /// The same for a lane of heavy calls. Anonymous callers are one tenant, apart from every workspace.
  [[nodiscard]] Asker in_lane() const {
    return {caller.id == anonymous_caller ? 0 : static_cast<std::uint64_t>(caller.workspace), asker(),
            departure};
  }

  /// Refuses a caller who lacks the right.
  [[nodiscard]] Result<> require(Right right) const;
  /// Whether the link is in the caller's workspace, and on a domain that their key is not kept from.
  [[nodiscard]] bool reaches(const LinkRef& link) const {
    return link.workspace == caller.workspace && caller.domain.value_or(link.domain) == link.domain;
  }
  /// The domain that a question about many links is limited to: that of the caller's key, or else the one
  /// that was asked for. It is no link's domain if those two differ.
  [[nodiscard]] std::optional<DomainId> limit_to_key(std::optional<DomainId> asked) const {
    if (!caller.domain) return asked;
    return asked.value_or(*caller.domain) == caller.domain ? *caller.domain : DomainId{};
  }

  /// The domain with this host, or null if the caller has none such. An empty host means the caller's usual
  /// one.
  [[nodiscard]] const Domain* domain_named(std::string_view host) const;
  /// The same, but it also takes the host that visitors used, with "www." in front.
  [[nodiscard]] const Domain* domain_serving(std::string_view host) const;
  /// Those that the caller may use, oldest first.
  [[nodiscard]] std::vector<const Domain*> domains() const;
  /// For the default domain, it is that of the first base.
  [[nodiscard]] const std::string& host_of(const Domain& domain) const {
    return domain.host.empty() ? bases.front().host.text() : domain.host;
  }

  /// Refuses a new link on a domain that is not the caller's, and a chosen code that the domain's alias
  /// policy forbids.
  [[nodiscard]] Result<> may_create_on(DomainId id, bool chooses_code) const;
};

/// `CallContext::asker` for a caller who is not known yet.
std::uint64_t asker_at(const Remote& client);
/// The refusal of a caller who lacks a right.
Error lacking(Right right, const Caller& caller);
/// For a host that names no domain of the caller's.
Error no_such_domain(std::string_view host);

}  // namespace linnet
