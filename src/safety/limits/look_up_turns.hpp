#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <optional>
#include <string>

#include "base/system/clock.hpp"
#include "base/system/ip_address.hpp"

namespace linnet {

/// Spaces out the look-ups of an address that has guessed too many codes. Refusing them would shut out
/// everybody who shares it, and answering only the right guesses would leave the scan as quick as before. Any
/// thread may call.
class LookUpTurns {
 public:
  static constexpr Milliseconds spacing{500};
  static constexpr Milliseconds longest_wait{3000};

  /// How long a look-up must wait for its turn. Nothing, and no turn, if that would be too long.
  std::optional<Milliseconds> take(const IpAddress& address, SteadyTime now);
  /// For a look-up that turned out to be no guess.
  void give_back(const IpAddress& address);

 private:
  std::mutex mutex_;
  absl::flat_hash_map<std::string, SteadyTime> next_turns_;
};

}  // namespace linnet
