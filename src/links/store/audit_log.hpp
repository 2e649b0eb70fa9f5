#pragma once

#include "base/async/future.hpp"
#include "links/model/audit.hpp"

namespace linnet {

/// Reads the audit log. Each create and edit has an entry, made in its own transaction. Any thread may call.
/// An outage is `unavailable`.
class AuditLog {
 public:
  virtual ~AuditLog() = default;

  virtual Future<Result<std::vector<AuditEntry>>> audit(AuditQuery query) = 0;
};

}  // namespace linnet
