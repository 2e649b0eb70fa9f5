#pragma once

#include "base/async/future.hpp"
#include "links/model/audit.hpp"
#include "links/model/page.hpp"
#include "usecases/call_context.hpp"
#include "usecases/links/find_links.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

struct AuditPage {
  Page<AuditEntry> entries;
  /// The links that the entries are about.
  LinksWithIds links;
};

/// Reads the audit log of a caller's workspace, newest first. A cursor is an entry's id, or zero.
class ReadAudit {
 public:
  ReadAudit(AuditLog& log, FindLinks& links) : log_(log), links_(links) {}

  Future<Result<AuditPage>> of_workspace(const CallContext& call, std::uint64_t cursor, std::size_t limit);
  Future<Result<AuditPage>> of_link(const CallContext& call, LinkName name, std::uint64_t cursor,
                                    std::size_t limit);

 private:
  Future<Result<AuditPage>> read(AuditQuery query);

  AuditLog& log_;
  FindLinks& links_;
};

}  // namespace linnet
