#pragma once

#include <cstdint>

#include "base/crypto/crypto.hpp"

namespace linnet {

/// A keyed bijection on the numbers below `size`: a Feistel network with SipHash rounds, as wide as the
/// numbers need, applied again until the result is in range. Stored codes depend on every detail of it.
class Permutation {
 public:
  Permutation(const SipKey& key, std::uint64_t size);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Both take a number below `size`.
  [[nodiscard]] std::uint64_t forward(std::uint64_t number) const;
  [[nodiscard]] std::uint64_t backward(std::uint64_t number) const;

 private:
  enum class Direction : std::uint8_t { forward, backward };

  [[nodiscard]] std::uint64_t walk(std::uint64_t number, Direction direction) const;

  SipKey key_;
  std::uint64_t size_;
  unsigned half_bits_;
};

}  // namespace linnet
