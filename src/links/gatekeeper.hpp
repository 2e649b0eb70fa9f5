#pragma once

#include "base/future.hpp"
#include "base/ip_address.hpp"
#include "links/caller.hpp"
#include "links/link.hpp"

namespace linnet {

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
struct Petition {
  std::vector<std::string> destinations;
  /// Empty unless the caller chose a code on the default domain.
  std::string alias;
};

struct Ruling {
  /// Active, held or quarantined.
  LinkState state = LinkState::active;
  /// For moderators. Empty unless it is quarantined.
  std::string reason;
};

constexpr bool is_moderated(LinkState state) {
  return state != LinkState::active && state != LinkState::disabled;
}

/// A ruling never makes a link freer. A clean scan would enable a held link, so a disabled one goes to a
/// moderator instead.
inline LinkState under(const Ruling& ruling, LinkState state) {
  if (ruling.state == LinkState::active || state == LinkState::banned) return state;
  return state == LinkState::active || state == LinkState::held ? ruling.state : LinkState::quarantined;
}

/// Decides which links may be made. Any thread may call.
class Gatekeeper {
 public:
  enum class Act : std::uint8_t { create, edit, import };

  virtual ~Gatekeeper() = default;

  /// Answers each petition in order, or refuses them all.
  virtual Future<Result<std::vector<Result<Ruling>>>> vet(Act act, Caller caller, Origin origin,
                                                          std::vector<Petition> petitions) = 0;

  /// Hears of a link whose state has just been set. With a reason, it joins the moderation queue.
  virtual Future<Done> note(Link link, std::string reason) = 0;
};

}  // namespace linnet
