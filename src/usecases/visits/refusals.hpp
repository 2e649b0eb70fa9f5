// Where visitors go, and what they may learn, when a link does not redirect them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "usecases/visits/visitor_guard.hpp"

namespace linnet {

/// A request that no link of its domain redirects.
struct Unfollowed {
  const Domain& domain;
  /// What was asked for, past the base and not decoded.
  std::string_view path;
  std::string_view query;
};

/// What such a visitor gets.
struct Refusal {
  /// The link's or the domain's destination for the case. If it is empty, they get a page.
  std::string redirect_to;
  /// What that page says of the link. Nothing if it is to say that there is no such link.
  std::optional<LinkStatus> status;
  /// Empty unless the page may say where the link leads.
  std::string_view target;
};

Refusal refuse_unknown(const Unfollowed& visit, VisitorGuard& guard);
/// For a link that is not active. One that has yet to start passes for unknown.
Refusal refuse_link(LinkStatus status, const DestinationView& link, const Unfollowed& visit,
                    VisitorGuard& guard);
/// Empty if the domain has no destination for its root that may be followed.
std::string root_destination(const Domain& domain, VisitorGuard& guard);

/// Everywhere that a link may lead, for its preview. None for a link with a password or a limit on its
/// clicks.
std::vector<std::string_view> previewed_targets(const DestinationView& link);

}  // namespace linnet
