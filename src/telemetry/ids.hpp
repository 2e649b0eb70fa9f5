#pragma once

// The ids of requests, traces and spans.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/crypto/crypto.hpp"

namespace linnet {

/// Makes random-looking numbers that do not repeat (SplitMix64). They are predictable, and so not for
/// secrets. For one thread.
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

/// A request's id: 64 bits as 16 hexadecimal digits.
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

/// Whether a proxy's X-Request-Id is short and plain enough to be used as the request's id.
bool is_usable_request_id(std::string_view text);

struct TraceId {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  [[nodiscard]] std::string text() const;
};

/// A parsed traceparent header (W3C Trace Context): the caller's trace, and its span in that trace.
struct TraceParent {
  TraceId trace;
  std::uint64_t span = 0;
  bool is_sampled = false;

  static std::optional<TraceParent> parse(std::string_view text);
};

}  // namespace linnet
