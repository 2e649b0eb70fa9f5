#pragma once

#include <optional>

#include "base/system/clock.hpp"
#include "links/model/ids.hpp"

namespace linnet {

/// The numbers are stored.
enum class ScanResult : std::uint8_t { clean = 0, unsafe = 1, failed = 2 };

/// The threat service's last word on a link.
struct Scan {
  LinkId link{};
  /// Of the destinations that were scanned.
  std::uint64_t fingerprint = 0;
  ScanResult verdict = ScanResult::failed;
  /// When the verdict expires, for one that keeps its link in quarantine.
  std::optional<Instant> recheck_at;
};

}  // namespace linnet
