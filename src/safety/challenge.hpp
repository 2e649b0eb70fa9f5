#pragma once

#include <optional>
#include <string>

#include "base/clock.hpp"

namespace linnet {

/// Proof of work, by version 1 of ALTCHA's protocol. It keeps no state, and any thread may use it.
class Challenges {
 public:
  /// The same on every node.
  explicit Challenges(std::string secret) : secret_(std::move(secret)) {}

  /// JSON, as the widget fetches it.
  [[nodiscard]] std::string make(Instant now) const;

  /// Takes what the widget sends. If that solves a challenge which still holds, it gives a text that is that
  /// challenge's alone.
  [[nodiscard]] std::optional<std::string> check(std::string_view payload, Instant now) const;

 private:
  std::string secret_;
};

}  // namespace linnet
