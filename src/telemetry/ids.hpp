#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/crypto/crypto.hpp"

namespace linnet {

/// Numbers that do not repeat, and are no secret (SplitMix64). For one thread.
class IdSource {
 public:
  std::uint64_t next() {
    std::uint64_t value = state_ += 0x9e3779b97f4a7c15;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
  }

 private:
  std::uint64_t state_ = random_number();
};

/// 64 bits in hexadecimal.
class RequestId {
 public:
  explicit RequestId(std::uint64_t number) {
    for (char& digit : digits_) {
      digit = "0123456789abcdef"[number >> 60];
      number <<= 4;
    }
  }
  [[nodiscard]] std::string_view text() const { return {digits_.data(), digits_.size()}; }

 private:
  std::array<char, 16> digits_{};
};

/// Whether a proxy's id for a request can be taken for our own.
bool is_usable_request_id(std::string_view text);

struct TraceId {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  [[nodiscard]] std::string text() const;
};

/// A caller's place in its own trace, by W3C Trace Context.
struct TraceParent {
  TraceId trace;
  std::uint64_t span = 0;
  bool is_sampled = false;

  static std::optional<TraceParent> parse(std::string_view text);
};

}  // namespace linnet
