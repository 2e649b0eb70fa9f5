#pragma once

#include "links/store/audit_log.hpp"
#include "links/store/link_catalog.hpp"
#include "safety/checks/threats.hpp"
#include "safety/jobs/audit_follower.hpp"
#include "safety/moderator.hpp"

namespace linnet {

/// Scans each link after it is created or given new destinations, and all of them again from time to time. It
/// flags one that is unsafe, and scans that again whenever the verdict expires. A clean verdict frees a link
/// that was held or flagged. For one call at a time.
class Scanner {
 public:
  Scanner(ThreatChecker& threats, ModerationStore& store, LinkReader& link_store, AuditLog& audit,
          LinkCatalog& catalog, Moderator& moderator, const Clock& clock, std::chrono::days rescan_after,
          Metrics& metrics);

  /// Call before any link can be made, so that none is passed over.
  Future<Result<std::uint64_t>> start() { return changes_.start(); }
  /// True if there may be more to do.
  Future<Result<bool>> step();

 private:
  Future<Result<bool>> recheck_some();
  Future<Result<Link>> take_as_flagged(Link link);
  Future<Result<bool>> rescan_some();
  Future<Result<>> scan(std::vector<Link> links);
  Future<Result<Link>> act_on(const Link& link, const ThreatFinding& finding);

  ThreatChecker& threats_;
  ModerationStore& store_;
  LinkReader& link_store_;
  AuditLog& audit_;
  LinkCatalog& catalog_;
  Moderator& moderator_;
  const Clock& clock_;
  std::chrono::days rescan_after_;
  Meter& scanned_;
  AuditFollower changes_;
  Instant last_look_;
};

}  // namespace linnet
