#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <optional>
#include <string>

#include "base/system/clock.hpp"
#include "base/system/ip_address.hpp"

namespace linnet {

/// Spaces out the look-ups of an address that has guessed too many codes. Refusing the look-ups would shut
/// out everybody who shares the address, and answering only the right guesses would leave a scan as quick as
/// before. Any thread may call.
class LookUpTurns {
 public:
  static constexpr Milliseconds spacing{500};
  static constexpr Milliseconds longest_wait{3000};

  /// Reserves the address's next turn, and returns the wait until then. Returns nothing, and reserves no
  /// turn, if the wait would be over `longest_wait`.
  std::optional<Milliseconds> take(const IpAddress& address, SteadyTime now);
  /// Returns the turn of a look-up that proved to be no guess.
  void give_back(const IpAddress& address);

 private:
  std::mutex mutex_;
  absl::flat_hash_map<std::string, SteadyTime> next_turns_;
};

}  // namespace linnet
