#pragma once

#include <string>

#include "http/loop/output_buffer.hpp"
#include "http/request_head.hpp"

namespace linnet::http {

/// Writes an HTTP/2 request's fields as an HTTP/1.1 head, so that one parser's rules and limits hold for
/// both. For each request, call `start`, `add` and `finish`, on one thread.
class Http2Head {
 public:
  void start() {
    pseudo_fields_.clear();
    bytes_.clear();
    method_ = path_ = authority_ = {};
    size_ = 0;
  }

  /// Adds a field. Pseudo-fields, such as ":path", must come first. Returns false once the head is so far
  /// past `max_head_bytes` that the connection should end without an answer.
  bool add(const Field& field) {
    size_ += field.name.size() + field.value.size() + 4;
    if (!field.name.starts_with(':')) {
      if (bytes_.empty()) write_start();
      if (bytes_.bytes().size() <= max_head_bytes && (authority_.size == 0 || field.name != "host"))
        bytes_.append(field.name, ": ", field.value, "\r\n");
    } else if (Place* const place = place_for(field.name)) {
      *place = {pseudo_fields_.bytes().size(), field.value.size()};
      pseudo_fields_.append(field.value);
    }
    return size_ <= 4 * max_head_bytes;
  }

  /// Returns the whole head, as a view that is valid until the next `start`.
  std::string_view finish() {
    if (bytes_.empty()) write_start();
    bytes_.append("\r\n");
    return bytes_.bytes();
  }

 private:
  struct Place {
    std::size_t start = 0;
    std::size_t size = 0;
  };

  Place* place_for(std::string_view name) {
    if (name == ":method") return &method_;
    if (name == ":path") return &path_;
    return name == ":authority" ? &authority_ : nullptr;
  }

  void write_start() {
    const auto text = [this](Place place) { return pseudo_fields_.bytes().substr(place.start, place.size); };
    bytes_.append(text(method_), " ", text(path_), " HTTP/1.1\r\n");
    if (authority_.size > 0) bytes_.append("host: ", text(authority_), "\r\n");
  }

  OutputBuffer pseudo_fields_;
  OutputBuffer bytes_;
  Place method_;
  Place path_;
  Place authority_;
  std::size_t size_ = 0;
};

}  // namespace linnet::http
