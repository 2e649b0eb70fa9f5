#pragma once

#include "backends/postgres/client/connection.hpp"
#include "base/observe/progress.hpp"

namespace linnet::postgres {

struct MoveSource {
  /// The embedded stores, which nothing may change meanwhile.
  Connection& links;
  Connection& clicks;
  /// Empty if there is none.
  std::string admin_key_digest;
};

/// Blocks while it copies everything into a database that no server has used, and reads it all back. That is
/// one transaction, so after a failure nothing has moved.
Result<> move_in(const MoveSource& source, const std::string& url, const ShowProgress& progress);

}  // namespace linnet::postgres
