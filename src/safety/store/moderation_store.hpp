#pragma once

#include "base/async/future.hpp"
#include "links/model/audit.hpp"
#include "links/model/link.hpp"
#include "safety/abuse_report.hpp"
#include "safety/checks/scan.hpp"

namespace linnet {

/// What moderation keeps beside the links. Any thread may call.
class ModerationStore {
 public:
  virtual ~ModerationStore() = default;

  /// A link has a few open ones from visitors at most. More are dropped, since it is in the queue already.
  /// So is one of the server's that is open already.
  virtual Future<Result<>> add_report(AbuseReport report) = 0;
  /// Newest first, from below `before` unless that is zero.
  virtual Future<Result<std::vector<AbuseReport>>> reports(bool only_open, std::uint64_t before,
                                                           std::size_t limit) = 0;
  /// All of the link's that are open.
  virtual Future<Result<>> resolve_reports(LinkId link, std::string resolution) = 0;

  /// Resolves as released those of the server's whose reason starts so.
  virtual Future<Result<>> withdraw_reports(LinkId link, std::string reason_start) = 0;

  virtual Future<Result<>> record_scans(std::vector<Scan> scans) = 0;
  /// The last of each link that has one, in any order.
  virtual Future<Result<std::vector<Scan>>> scans(std::vector<LinkId> links) = 0;

  /// Those whose `recheck_at` has come, earliest first.
  virtual Future<Result<std::vector<Scan>>> scans_due(Instant now, std::size_t limit) = 0;

  /// Hosts are given by their hashes. With none, the link is no longer banned.
  virtual Future<Result<>> set_banned_hosts(LinkId link, std::vector<std::uint64_t> hosts) = 0;
  /// Those of them that a banned link led to.
  virtual Future<Result<std::vector<std::uint64_t>>> banned_hosts(std::vector<std::uint64_t> hosts) = 0;

  /// How far a job has come. Nothing before it has begun.
  virtual Future<Result<std::optional<std::uint64_t>>> mark(std::string job) = 0;
  virtual Future<Result<>> set_mark(std::string job, std::uint64_t value) = 0;

  /// Of every workspace, oldest first.
  virtual Future<Result<std::vector<AuditEntry>>> audit_after(std::uint64_t past, std::size_t limit) = 0;
  virtual Future<Result<std::uint64_t>> audit_end() = 0;
};

}  // namespace linnet
