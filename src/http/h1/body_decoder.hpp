#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "http/request_head.hpp"

namespace linnet::http {

/// Takes a request's body out of its framing, however the bytes are split.
class BodyDecoder {
 public:
  /// For a request without a body.
  BodyDecoder() = default;
  explicit BodyDecoder(const RequestHead& head);

  /// Appends the content in `bytes` to `content`, and says how many bytes it used: all of them, unless the
  /// body ended. Once it has failed, it fails again.
  Result<std::size_t> decode(std::string_view bytes, std::string& content);

  [[nodiscard]] bool is_done() const { return expecting_ == Part::nothing; }

 private:
  enum class Part : std::uint8_t { size_line, data, data_end, trailer_line, nothing, failure };

  /// What follows the line in `line_`.
  Part after_line();

  Part expecting_ = Part::nothing;
  bool is_chunked_ = false;
  std::uint64_t data_left_ = 0;
  std::string line_;
  std::size_t trailer_bytes_ = 0;
};

}  // namespace linnet::http
