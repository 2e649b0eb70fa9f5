#pragma once

#include <optional>
#include <string>

#include "base/system/clock.hpp"
#include "safety/limits/limiter.hpp"

namespace linnet {

/// Proof of work, by version 1 of ALTCHA's protocol. Any thread may use it.
class Challenges {
 public:
  /// `secret` is the same on every node.
  Challenges(std::string secret, Limiter& limiter) : secret_(std::move(secret)), limiter_(limiter) {}

  /// JSON, as the widget fetches it.
  [[nodiscard]] std::string make(Instant now) const;

  /// Takes what the widget sends. True if that solves a challenge which still holds, and only the first time.
  [[nodiscard]] Future<bool> redeem(std::string payload, Instant now) const;

 private:
  /// For a right solution, a text that is its challenge's alone.
  [[nodiscard]] std::optional<std::string> check(std::string_view payload, Instant now) const;

  std::string secret_;
  Limiter& limiter_;
};

}  // namespace linnet
