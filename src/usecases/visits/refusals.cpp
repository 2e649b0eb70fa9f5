#include "usecases/visits/refusals.hpp"

#include "accounts/rules/domains.hpp"
#include "base/text/text.hpp"
#include "usecases/visits/targeting.hpp"

namespace linnet {
namespace {

/// In a destination's path, the placeholder takes the request's path as it was sent, and the query goes
/// along. Further on, it takes the path as one value.
std::string filled_in(std::string destination, std::string_view path, std::string_view query) {
  const std::size_t at = destination.find(path_placeholder);
  if (at == std::string::npos) return destination;
  if (at > destination.find_first_of("?#"))
    return destination.replace(at, path_placeholder.size(),
                               percent_encode(percent_decode(path), is_unreserved));
  destination.replace(at, path_placeholder.size(), percent_encode(path, can_be_forwarded));
  return forward(destination, "", query);
}

/// Empty for a destination that the lists block.
std::string fallback(const std::string& destination, const Unfollowed& visit, VisitorGuard& guard) {
  const std::string url = filled_in(destination, visit.path, visit.query);
  return url.empty() || guard.blocks(url) ? "" : url;
}

}  // namespace

Refusal refuse_unknown(const Unfollowed& visit, VisitorGuard& guard) {
  return {.redirect_to = fallback(visit.domain.not_found_url, visit, guard)};
}

Refusal refuse_link(LinkStatus status, const DestinationView& link, const Unfollowed& visit,
                    VisitorGuard& guard) {
  if (status == LinkStatus::scheduled) return refuse_unknown(visit, guard);
  Refusal refusal{.status = status};
  if (status == LinkStatus::expired || status == LinkStatus::exhausted) {
    // Expiry hides a quarantine from the status, but must not end it.
    const std::string_view own =
        link.lifecycle.state == LinkState::active ? OptionsView(link.options).expired_url : "";
    refusal.redirect_to = own.empty() ? fallback(visit.domain.expired_url, visit, guard) : std::string(own);
  }
  if (status == LinkStatus::quarantined && !OptionsView(link.options).is_guarded())
    refusal.target = link.target;
  return refusal;
}

std::string root_destination(const Domain& domain, VisitorGuard& guard) {
  return fallback(domain.root_url, {domain, "", ""}, guard);
}

std::vector<std::string_view> previewed_targets(const DestinationView& link) {
  const OptionsView options(link.options);
  if (options.is_guarded()) return {};
  std::vector<std::string_view> targets;
  const auto list = [&](const auto& choice) {
    targets.push_back(choice.target);
    return false;
  };
  options.find_variant(list);
  if (targets.empty()) list(link);
  options.find_rule(list);
  return targets;
}

}  // namespace linnet
