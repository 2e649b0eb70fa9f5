#pragma once

#include <functional>

#include "backends/postgres/connection.hpp"

namespace linnet::postgres {

/// Hears how far a step has come: its name, the rows done, and the rows in all.
using MoveProgress = std::function<void(std::string_view step, std::uint64_t done, std::uint64_t total)>;

struct MoveSource {
  /// The embedded stores, which nothing may change meanwhile.
  Connection& links;
  Connection& clicks;
  /// Empty if there is none.
  std::string admin_key_digest;
};

/// Blocks while it copies everything into a database that no server has used, and reads it all back. That is
/// one transaction, so after a failure nothing has moved.
Result<> move_in(const MoveSource& source, const std::string& url, const MoveProgress& progress);

}  // namespace linnet::postgres
