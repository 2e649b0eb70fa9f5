// Accounts as an AccountStore takes and gives them.
#pragma once

#include <string>
#include <vector>

#include "accounts/records.hpp"

namespace linnet {

struct StoredRecord {
  std::string kind;
  RecordId id = 0;
  /// A JSON object. In a change, empty means that the record goes.
  std::string fields;
};

/// All records, or those that one change touches.
struct StoredAccounts {
  /// How many changes there have been.
  std::uint64_t version = 0;
  RecordId next_id = 0;
  std::vector<StoredRecord> records;
};

}  // namespace linnet
