#pragma once

#include "base/async/future.hpp"
#include "links/model/audit.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// The links of a workspace, or those that one caller created, past an id.
struct ErasureQuery {
  std::optional<WorkspaceId> workspace;
  std::optional<CallerId> creator;
  LinkId past{};
};

struct ErasureStep {
  /// The tombstones of the links that this step met, with those that were erased before.
  std::vector<Link> links;
  /// Where to go on from. Absent at the end.
  std::optional<LinkId> past;
};

/// Works through many links, a short step at a time. Any thread may call. An outage is `unavailable`.
class LinkUpkeep {
 public:
  virtual ~LinkUpkeep() = default;

  /// Leaves only tombstones, here and in the audit log, of some of the links.
  virtual Future<Result<ErasureStep>> erase(ErasureQuery query, Actor actor) = 0;

  /// Compresses some of the links that expired before a time, and says how many. They read as before.
  virtual Future<Result<std::size_t>> archive(Instant expired_before) = 0;
};

}  // namespace linnet
