#pragma once

#include "base/async/future.hpp"
#include "base/system/ip_address.hpp"
#include "links/model/caller.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// What is being done with the links that are checked.
enum class Act : std::uint8_t { create, edit, import };

/// Where a call came from.
struct Origin {
  IpAddress address;
  /// A solved challenge, or empty.
  std::string proof;
  /// Nothing will be made, so nothing is counted against a limit.
  bool is_rehearsal = false;
  /// An admin vouches for the targets, wherever their hosts are.
  bool trusts_targets = false;
};

/// A link that is to be created, or to be given new destinations.
struct SafetyCheck {
  std::vector<std::string> destinations;
  /// Empty unless the caller chose a code on the default domain.
  std::string alias;
};

struct Verdict {
  /// Active, held or quarantined.
  LinkState state = LinkState::active;
  /// For moderators. Empty unless it is quarantined.
  std::string reason;
};

using Verdicts = std::vector<Result<Verdict>>;

constexpr bool is_moderated(LinkState state) {
  return state != LinkState::active && state != LinkState::disabled;
}

/// A verdict never makes a link freer. A clean scan would enable a held link, so a disabled one goes to a
/// moderator instead.
inline LinkState under(const Verdict& verdict, LinkState state) {
  if (verdict.state == LinkState::active || state == LinkState::banned) return state;
  return state == LinkState::active || state == LinkState::held ? verdict.state : LinkState::quarantined;
}

}  // namespace linnet
