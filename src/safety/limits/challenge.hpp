#pragma once

#include <optional>
#include <string>

#include "base/system/clock.hpp"
#include "safety/limits/limiter.hpp"

namespace linnet {

/// Makes and checks challenges: small proofs of work that a browser solves, by version 1 of ALTCHA's
/// protocol. Any thread may use it.
class Challenges {
 public:
  /// `secret` must be the same on every node.
  Challenges(std::string secret, Limiter& limiter) : secret_(std::move(secret)), limiter_(limiter) {}

  /// A new challenge that is valid for ten minutes, as the JSON that ALTCHA's widget fetches.
  [[nodiscard]] std::string make(Instant now) const;

  /// Checks the payload that the widget sends. True if it solves an unexpired challenge, and only the first
  /// time.
  [[nodiscard]] Future<bool> redeem(std::string payload, Instant now) const;

 private:
  /// If the solution is right, returns the challenge's hash, by which its uses are counted.
  [[nodiscard]] std::optional<std::string> check(std::string_view payload, Instant now) const;

  std::string secret_;
  Limiter& limiter_;
};

}  // namespace linnet
