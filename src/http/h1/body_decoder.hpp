#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "http/request_head.hpp"

namespace linnet::http {

/// Decodes an HTTP/1 request's body, chunked or of a fixed length, however its bytes are split among reads.
/// For one thread.
class BodyDecoder {
 public:
  /// For a request without a body.
  BodyDecoder() = default;
  explicit BodyDecoder(const RequestHead& head);

  /// Appends the body's data in `bytes` to `content`, and returns how many bytes were used: all of them,
  /// unless the body ended. After a failure, every later call fails too.
  Result<std::size_t> decode(std::string_view bytes, std::string& content);

  [[nodiscard]] bool is_done() const { return expecting_ == Part::nothing; }

 private:
  enum class Part : std::uint8_t { size_line, data, data_end, trailer_line, nothing, failure };

  /// Parses the complete line in `line_`, and returns which part of the body comes next.
  Part after_line();

  Part expecting_ = Part::nothing;
  bool is_chunked_ = false;
  std::uint64_t data_left_ = 0;
  std::string line_;
  std::size_t trailer_bytes_ = 0;
};

}  // namespace linnet::http
