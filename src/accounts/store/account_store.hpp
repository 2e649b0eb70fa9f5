#pragma once

#include <string>
#include <vector>

#include "accounts/records.hpp"
#include "accounts/stored_accounts.hpp"
#include "base/async/future.hpp"
#include "base/result.hpp"
#include "links/model/audit.hpp"

namespace linnet {

/// Where accounts are kept. It starts with the first workspace and the default domain. Any thread may call.
class AccountStore {
 public:
  virtual ~AccountStore() = default;

  virtual Future<Result<StoredAccounts>> load() = 0;
  virtual Future<Result<std::uint64_t>> version() = 0;

  /// Durably, with its audit entries. False, with nothing changed, unless it is the store's next version. A
  /// webhook's DeliveryQueue starts and ends with its record.
  virtual Future<Result<bool>> commit(StoredAccounts changes, std::vector<AuditEntry> entries) = 0;
};

}  // namespace linnet
