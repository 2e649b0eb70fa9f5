// The doctor's checks of the machine that a node runs on.
#pragma once

#include <optional>

#include "base/system/clock.hpp"
#include "base/system/file.hpp"
#include "doctor/finding.hpp"

namespace linnet {

/// Under this many free bytes, a disk counts as full.
inline constexpr std::uint64_t least_free_bytes = 200'000'000;

struct BackupState {
  /// Empty if there are no daily backups.
  std::string folder;
  /// Instant::min() if there is none.
  Instant newest = Instant::min();
  /// Why the last attempt failed. Empty if it did not.
  std::string error;
  /// The newest backup of another store that this one seems to have taken the place of. Empty if there is
  /// none.
  std::string predecessor;
};

/// How far this machine's clock is ahead of another.
struct ClockLead {
  std::string other;
  Milliseconds lead{};
  /// A person's own computer is as likely to be wrong as the server.
  bool is_reliable = true;
};

Finding check_disk(const std::string& folder, const Result<DiskRoom>& room);
/// For the file of a running server's embedded store. Nothing if it is there.
std::optional<Finding> check_store_file(const std::string& path);
Findings check_backups(const BackupState& state, bool is_embedded, Instant now);
Findings check_clock(const std::vector<ClockLead>& leads);

}  // namespace linnet
