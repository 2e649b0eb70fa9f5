#pragma once

#include <string>
#include <string_view>

#include "http/body.hpp"

namespace linnet::http {

/// How a response is to be written, which depends on its request and its connection.
struct Delivery {
  bool is_http11 = true;
  bool keep_alive = false;
  bool omits_body = false;
};

class Response {
 public:
  Response() = default;
  Response(int status, std::string_view content_type, std::string body);

  /// Starts again with no fields and no body, and keeps its memory.
  void reset(int status);

  /// Throws if the value has a control character: no caller's bug may let text become a header.
  void add_field(std::string_view name, std::string_view value);

  /// The body is then sent as `source` gives it, and `source` is asked only as fast as the client reads.
  /// If it fails, the connection is cut, so that the client can tell.
  void stream_from(BodySource source) { source_ = std::move(source); }

  [[nodiscard]] int status() const { return status_; }
  [[nodiscard]] bool is_streamed() const { return static_cast<bool>(source_); }
  BodySource take_source() { return std::exchange(source_, nullptr); }

  /// Appends the response as HTTP/1.1, up to where a streamed body would start.
  void write_to(std::string& out, std::string_view date, const Delivery& delivery) const;

 private:
  int status_ = 200;
  std::string fields_;
  std::string body_;
  BodySource source_;
};

}  // namespace linnet::http
