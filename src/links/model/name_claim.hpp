// A link is stored under its own key, which never changes. Any other name that must stand for just one link
// is claimed: by a row that is stored under that name, and so may be in another database than the link. A
// claim is made before its link, or with it. Whoever finds a claim and no link may finish making that link.
#pragma once

#include "links/model/caller.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// The numbers are stored.
enum class ClaimKind : std::uint8_t {
  /// The first segment of a name on the default domain. See links/codes/stems.hpp.
  stem = 0,
  idempotency_key = 1,
  /// A target's digest. Calls that ask for reuse take turns by it, where no one transaction can see every
  /// link.
  reuse_turn = 2,
  /// The digest of a link's `external_id`. See links/names/external_ids.hpp.
  external_id = 3,
};

/// A name that can be claimed.
struct ClaimKey {
  ClaimKind kind{};
  /// Within what the name is unique: a stem's domain, an idempotency key's caller, or an external id's
  /// workspace.
  std::uint64_t scope = 0;
  std::string name;
  /// Under an idempotency key, each item of the call has a claim of its own.
  std::uint32_t item = 0;

  static ClaimKey of_stem(LinkKey stem) {
    return {ClaimKind::stem, static_cast<std::uint64_t>(stem.domain), std::move(stem.code)};
  }

  /// For a kind whose names a link can have too: the key of that link. Such a link holds the name until there
  /// is a claim.
  [[nodiscard]] std::optional<LinkKey> link_key() const {
    if (kind != ClaimKind::stem) return std::nullopt;
    return LinkKey{static_cast<DomainId>(scope), name};
  }

  auto operator<=>(const ClaimKey&) const = default;
};

/// Which link a name stands for.
struct NameClaim {
  static constexpr Instant for_ever = Instant::max();

  WorkspaceId workspace{};
  CallerId creator{};
  LinkId link{};
  Instant lapses_at = for_ever;
  /// A digest of the request that made the claim, or empty.
  std::string fingerprint;
  /// What that request was answered, or empty. Since it holds a copy of the link, an erasure drops every
  /// claim that lapses.
  std::string answer;

  static NameClaim of(const Link& link) { return {link.workspace, link.creator, link.id}; }

  /// Whether another link may use a name that this one holds. An anonymous caller is a stranger to every
  /// link, whatever workspace theirs is kept in.
  [[nodiscard]] bool admits(const NameClaim& other) const {
    return other.link == link || (other.workspace == workspace && other.creator != anonymous_caller);
  }

  bool operator==(const NameClaim&) const = default;
};

/// Asks for a name, if it is held as the request expects.
struct ClaimRequest {
  ClaimKey key;
  /// With none, the request only looks, or gives up the claim that it `replaces`.
  std::optional<NameClaim> proposal;
  /// Under an idempotency key, a claim that is there with another fingerprint makes the whole call fail. A
  /// claim on an external id is replaced only if it has this one.
  std::string fingerprint;
  /// The link whose claim is expected. Zero expects the name to be free.
  LinkId replaces{};
  /// Whether a link that has the very name keeps it from the links that it does not admit.
  bool yields_to_link = true;
};

struct ClaimOutcome {
  /// Who holds the name afterwards.
  std::optional<NameClaim> holder;
  /// Whether that is by this request's proposal.
  bool is_granted = false;
};

using ClaimOutcomes = std::vector<ClaimOutcome>;

}  // namespace linnet
