#pragma once

#include <mutex>
#include <set>

#include "app/wiring/foundation.hpp"
#include "doctor/node_checks.hpp"

namespace linnet {

/// Tells a cluster's other nodes of the settings that must match, and logs those on which they disagree. Any
/// thread may call.
class PeerWatch {
 public:
  /// The node must have peers.
  PeerWatch(const Foundation& on, const AdminKey& admin_key, std::uint16_t port);

  /// Blocks.
  Result<Roster> roster();

 private:
  void step();

  postgres::Coordination& cluster_;
  const Clock& clock_;
  const Log& log_;
  std::string salt_;
  std::uint64_t id_;
  /// Its secrets are hashed on first use, since that is slow on purpose.
  NodeReport own_;
  std::once_flag hashed_;
  std::set<std::string> logged_;
  std::optional<Periodic> thread_;
};

}  // namespace linnet
