#include "http/request_head.hpp"

#include <array>
#include <utility>

namespace linnet::http {
namespace {

constexpr std::size_t max_fields = 200;
constexpr std::string_view line_end = "\r\n";

constexpr auto token_characters = [] {
  std::array<bool, 256> table{};
  for (char c = '!'; c <= '~'; ++c) table.at(c) = is_alphanumeric(c) || is_one_of(c, "!#$%&'*+-.^_`|~");
  return table;
}();

/// The length of the text's leading letters and hyphens, which is all that most field names have. It looks at
/// sixteen bytes at most, so the caller must go on from there.
std::size_t count_plain_name(std::string_view text) {
  if (text.size() < ByteBlock::size) return 0;
  const auto bytes = ByteBlock::load(&text.front());
  return ByteBlock::first_set(((bytes | 0x20) - 'a' > 'z' - 'a') & (bytes != '-'));
}

[[gnu::always_inline]] inline std::string_view leading_token(std::string_view text) {
  std::size_t size = count_plain_name(text);
  while (size < text.size() && token_characters[static_cast<unsigned char>(text[size])]) ++size;
  return text.substr(0, size);
}

/// Where the line stops: at its first control character other than a tab.
std::size_t line_length(std::string_view text) {
  std::size_t at = find_control(text);
  while (at < text.size() && text[at] == '\t') at += 1 + find_control(text.substr(at + 1));
  return at;
}

using Fault = std::optional<Malformed>;

Fault read_target(std::string_view target, RequestHead& head) {
  if (!target.starts_with('/')) {
    const std::size_t authority = target.find("://");
    const std::string_view scheme = target.substr(0, authority);
    if (authority == std::string_view::npos ||
        !(equals_ignoring_case(scheme, "http") || equals_ignoring_case(scheme, "https"))) {
      return Malformed{400, "The request target must be a path or an http URL."};
    }
    target.remove_prefix(authority + 3);
    head.host = target.substr(0, target.find_first_of("/?"));
    target.remove_prefix(head.host.size());
  }
  const auto [path, query] = cut(target, '?');
  head.path = path.empty() ? "/" : path;
  head.query = query;
  return std::nullopt;
}

Fault read_request_line(std::string_view line, RequestHead& head) {
  head.method = leading_token(line);
  line.remove_prefix(head.method.size());
  if (head.method.empty() || !line.starts_with(' ') || contains(line, '\t')) {
    return Malformed{400, "The request line must be a method, a target and a version."};
  }
  const auto [target, version] = cut(line.substr(1), ' ');
  head.is_http11 = version == "HTTP/1.1";
  head.keep_alive = head.is_http11;
  if (head.is_http11 || version == "HTTP/1.0") return read_target(target, head);
  if (version.starts_with("HTTP/")) return Malformed{505, "This server speaks HTTP/1.1 and HTTP/1.0."};
  return Malformed{400, "The request line must end in HTTP/1.1. Percent-encode any space in the URL."};
}

/// Gathers the fields that say how the message is framed.
class Framing {
 public:
  explicit Framing(RequestHead& head) : head_(head) {}

  Fault note(const Field& field) {
    const auto& [name, value] = field;
    if (equals_ignoring_case(name, "Host")) {
      if (std::exchange(has_host_, true)) return Malformed{400, "The request has two Host fields."};
      if (head_.host.empty()) head_.host = value;
    } else if (equals_ignoring_case(name, "Connection")) {
      note_connection(value);
    } else if (equals_ignoring_case(name, "Content-Length")) {
      const auto length = parse_integer<std::uint64_t>(value);
      if (!length || (has_length_ && *length != head_.content_length)) {
        return Malformed{400, "Content-Length must be one number."};
      }
      has_length_ = true;
      head_.content_length = *length;
    } else if (equals_ignoring_case(name, "Transfer-Encoding")) {
      if (!equals_ignoring_case(value, "chunked") || head_.is_chunked || !head_.is_http11) {
        return Malformed{400, "The only Transfer-Encoding is chunked, once, in HTTP/1.1."};
      }
      head_.is_chunked = true;
    } else if (equals_ignoring_case(name, "Expect")) {
      if (!equals_ignoring_case(value, "100-continue"))
        return Malformed{417, "The only Expect is 100-continue."};
      head_.expects_continue = head_.is_http11;
    }
    return std::nullopt;
  }

  Fault finish() {
    if (head_.is_http11 && !has_host_) return Malformed{400, "The request has no Host field."};
    if (head_.is_chunked && has_length_)
      return Malformed{400, "The request has both Content-Length and Transfer-Encoding."};
    if (must_close_) head_.keep_alive = false;
    return std::nullopt;
  }

 private:
  void note_connection(std::string_view options) {
    while (!options.empty()) {
      const auto [option, rest] = cut(options, ',');
      if (equals_ignoring_case(trim(option), "keep-alive")) head_.keep_alive = true;
      if (equals_ignoring_case(trim(option), "close")) must_close_ = true;
      options = rest;
    }
  }

  RequestHead& head_;
  bool has_host_ = false;
  bool has_length_ = false;
  bool must_close_ = false;
};

Fault read_field(std::string_view line, std::string_view name, RequestHead& head, Framing& framing) {
  if (name.empty() || name.size() == line.size() || line[name.size()] != ':') {
    return Malformed{400, "A header field must be a name, a colon and a value, on one line."};
  }
  if (head.fields.size() == max_fields) return Malformed{431, "The request has more than 200 header fields."};
  // Filled in place, since copying a Field that was just written would stall the CPU until the writes land.
  Field& field = head.fields.emplace_back();
  field.name = name;
  field.value = trim(line.substr(name.size() + 1));
  return framing.note(field);
}

}  // namespace

HeadOutcome parse_head(std::string_view bytes, RequestHead& head) {
  head.fields.clear();
  head = {.fields = std::move(head.fields)};
  Framing framing(head);

  const std::string_view allowed = bytes.substr(0, max_head_bytes);
  for (std::string_view rest = allowed;;) {
    const std::string_view line = rest.substr(0, line_length(rest));
    const std::string_view name = leading_token(rest);
    rest.remove_prefix(line.size());
    if (!rest.starts_with(line_end)) {
      if (!line_end.starts_with(rest)) {
        return Malformed{
            400,
            "The request is not HTTP/1.1: it has a control character, or a line that does not end in CRLF."};
      }
      if (allowed.size() == max_head_bytes) return Malformed{431, "The request's head is over 32 KiB."};
      return Incomplete{};
    }
    rest.remove_prefix(line_end.size());

    Fault fault;
    if (head.method.empty()) {
      // RFC 9112 lets empty lines come first.
      if (!line.empty()) fault = read_request_line(line, head);
    } else if (!line.empty()) {
      fault = read_field(line, name, head, framing);
    } else if (fault = framing.finish(); !fault) {
      return HeadSize{allowed.size() - rest.size()};
    }
    if (fault) return *fault;
  }
}

std::string_view guess_path(std::string_view bytes) {
  constexpr std::string_view method = "GET ";
  constexpr std::size_t longest = 4 * ByteBlock::size;
  if (!bytes.starts_with(method)) return {};
  bytes = bytes.substr(method.size(), longest);
  for (std::size_t at = 0; at + ByteBlock::size <= bytes.size(); at += ByteBlock::size) {
    const auto block = ByteBlock::load(&bytes[at]);
    const std::size_t found = ByteBlock::first_set((block == ' ') | (block == '?'));
    if (found < ByteBlock::size) return bytes.substr(0, at + found);
  }
  return {};
}

}  // namespace linnet::http
