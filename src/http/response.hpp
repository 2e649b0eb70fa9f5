#pragma once

// A response as a handler makes it, and its form in HTTP/1.1. A response is for one thread at a time.

#include <string>
#include <string_view>

#include "base/text/text.hpp"
#include "http/body.hpp"
#include "http/loop/output_buffer.hpp"
#include "http/request_head.hpp"

namespace linnet::http {

/// How a response is to be written, which depends on its request and its connection.
struct Delivery {
  bool is_http11 = true;
  bool keep_alive = false;
  bool omits_body = false;
};

/// The Cache-Control of what no cache may keep. Older configurations of Fastly obey only the first word.
inline constexpr std::string_view never_cached = "private, no-store";

class Response {
 public:
  Response() = default;
  Response(int status, std::string_view content_type, std::string body);

  /// Starts again with no fields and no body, and keeps its memory.
  void reset(int status) {
    status_ = status;
    fields_.clear();
    body_.clear();
    source_ = nullptr;
  }

  /// Throws if the value has a control character: no caller's bug may let text become a header.
  [[gnu::always_inline]] void add_field(std::string_view name, std::string_view value) {
    if (find_control(value) != value.size()) refuse_value();
    fields_.append(name, ": ", value, "\r\n");
  }

  /// Adds `never_cached` as the Cache-Control header, unless the response has that header already.
  void forbid_caching_by_default();

  /// Streams the body from `source`, which is asked only as fast as the client reads. If the source fails,
  /// the connection or the HTTP/2 stream is cut, so that the client can tell.
  void stream_from(BodySource source) { source_ = std::move(source); }

  [[nodiscard]] int status() const { return status_; }
  [[nodiscard]] const std::string& body() const { return body_; }
  /// Appends views of the response's header fields to `fields`.
  void list_fields(std::vector<Field>& fields) const;
  [[nodiscard]] bool is_streamed() const { return static_cast<bool>(source_); }
  BodySource take_source() { return std::exchange(source_, nullptr); }

  /// Appends the response as HTTP/1.1, up to where a streamed body would start.
  void write_to(OutputBuffer& out, std::string_view date, const Delivery& delivery) const;

 private:
  [[noreturn]] static void refuse_value();

  int status_ = 200;
  OutputBuffer fields_;
  std::string body_;
  BodySource source_;
};

}  // namespace linnet::http
