// An external id stands for one link in its workspace, and is kept so by a claim, which may be on another
// shard than the link. The claim is made before the write that gives the link the id, and names the version
// that this write starts from. It is never given up, since that could undo a newer claim by the same link. It
// becomes **stale**: once the link has a later version and lacks the id, or once the write has had a minute
// to land and has not. Whoever wants the id replaces a stale claim.
#pragma once

#include <functional>
#include <optional>

#include "base/async/future.hpp"
#include "base/system/clock.hpp"
#include "links/model/link.hpp"
#include "links/model/name_claim.hpp"

namespace linnet {

class LinkReader;
class NameClaims;

/// Asks for a link's external id, if that is free. `version` is the one that the link is about to leave: zero
/// for a link that is being created.
ClaimRequest external_id_request(const Link& link, std::uint32_t version, Instant now);

/// Any thread may call. An outage is `unavailable`.
class ExternalIds {
 public:
  using Pause = std::function<Future<Done>(Milliseconds)>;

  ExternalIds(NameClaims& claims, LinkReader& links, Pause pause, const Clock& clock)
      : claims_(claims), links_(links), pause_(std::move(pause)), clock_(clock) {}

  /// For each id in order, the link that has it, even a deleted one.
  Future<Result<Links>> find(WorkspaceId workspace, std::vector<std::string> ids);

  /// Claims the id of `link`, which is what an edit is about to make of the stored link of the same version.
  /// False if a later version has claimed it. Fails as `external_id_taken` if another link has it.
  Future<Result<bool>> claim_for_edit(Link link);

  /// For a link that the store did not create. Removes a stale claim on its id, and says whether there was
  /// one. Fails as `external_id_taken` if another link has the id.
  Future<Result<bool>> clear_way_for(Link link);

 private:
  Future<Result<std::optional<NameClaim>>> claim_on(ClaimKey key);
  Future<Result<std::optional<Link>>> link_of(LinkId id);
  /// The claim on a link's id, if it is that link's own or is stale.
  Future<Result<std::optional<NameClaim>>> replaceable_claim(const Link& link);
  Future<Result<bool>> settle(ClaimRequest request);

  NameClaims& claims_;
  LinkReader& links_;
  Pause pause_;
  const Clock& clock_;
};

}  // namespace linnet
