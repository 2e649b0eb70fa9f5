#pragma once

// The parser of a request's head: its request line and its header fields. Any thread may call.

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "base/text/text.hpp"

namespace linnet::http {

inline constexpr std::size_t max_head_bytes = 32 * std::size_t{1024};

struct Field {
  std::string_view name;
  std::string_view value;
};

/// A request line and its fields, as views of the bytes that were parsed.
struct RequestHead {
  std::string_view method;
  /// Starts with a slash, and is not decoded.
  std::string_view path;
  /// Without the question mark.
  std::string_view query;
  std::string_view host;
  std::vector<Field> fields;
  std::uint64_t content_length = 0;
  bool is_chunked = false;
  bool is_http11 = true;
  bool keep_alive = true;
  bool expects_continue = false;

  [[nodiscard]] bool has_body() const { return is_chunked || content_length > 0; }

  /// The first field of that name, in any letter case. Empty if there is none.
  [[nodiscard]] std::string_view field(std::string_view name) const {
    for (const Field& one : fields) {
      if (equals_ignoring_case(one.name, name)) return one.value;
    }
    return {};
  }
};

/// The answer to a request that cannot be parsed. The connection ends after it.
struct Malformed {
  int status;
  std::string_view message;
};

/// The head has not fully arrived.
struct Incomplete {};
/// The head was parsed, and took this many bytes.
struct HeadSize {
  std::size_t bytes;
};
using HeadOutcome = std::variant<HeadSize, Incomplete, Malformed>;

/// Reads the HTTP/1.1 head at the start of `bytes`, strictly by RFC 9112: whatever a proxy might frame in
/// another way is refused. It keeps no state, and allocates nothing once `head` has held as many fields.
HeadOutcome parse_head(std::string_view bytes, RequestHead& head);

/// The path of the GET request that `bytes` start with, as a hint for prefetching. Empty for another method
/// or a long path. Nothing is validated.
std::string_view guess_path(std::string_view bytes);

}  // namespace linnet::http
