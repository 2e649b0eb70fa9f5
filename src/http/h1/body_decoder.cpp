#include "http/h1/body_decoder.hpp"

#include <algorithm>

namespace linnet::http {

BodyDecoder::BodyDecoder(const RequestHead& head)
    : is_chunked_(head.is_chunked), data_left_(head.content_length) {
  if (head.has_body()) expecting_ = is_chunked_ ? Part::size_line : Part::data;
}

Result<std::size_t> BodyDecoder::decode(std::string_view bytes, std::string& content) {
  constexpr std::size_t max_line_bytes = 4096;
  std::string_view rest = bytes;
  while (!rest.empty() && expecting_ != Part::nothing && expecting_ != Part::failure) {
    if (expecting_ == Part::data) {
      const std::string_view data = rest.substr(0, data_left_);
      content += data;
      rest.remove_prefix(data.size());
      data_left_ -= data.size();
      if (data_left_ == 0) expecting_ = is_chunked_ ? Part::data_end : Part::nothing;
      continue;
    }
    const std::string_view part = rest.substr(0, std::min(rest.find('\n'), max_line_bytes) + 1);
    line_ += part;
    rest.remove_prefix(part.size());
    if (line_.size() > max_line_bytes) {
      expecting_ = Part::failure;
    } else if (line_.ends_with('\n')) {
      expecting_ = after_line();
      line_.clear();
    }
  }
  if (expecting_ == Part::failure) return invalid("The body's chunked encoding is not valid.");
  return bytes.size() - rest.size();
}

BodyDecoder::Part BodyDecoder::after_line() {
  if (!line_.ends_with("\r\n")) return Part::failure;
  const std::string_view line = std::string_view(line_).substr(0, line_.size() - 2);
  if (std::ranges::any_of(line, [](char c) { return is_control(c) && c != '\t'; })) return Part::failure;
  if (expecting_ == Part::data_end) return line.empty() ? Part::size_line : Part::failure;
  if (expecting_ == Part::trailer_line) {
    if (line.empty()) return Part::nothing;
    trailer_bytes_ += line_.size();
    return trailer_bytes_ <= max_head_bytes && contains(line, ':') ? Part::trailer_line : Part::failure;
  }
  const std::string_view digits = cut(line, ';').before;
  const auto size = parse_integer<std::uint64_t>(digits.substr(0, digits.find_last_not_of(" \t") + 1), 16);
  if (!size) return Part::failure;
  data_left_ = *size;
  return *size == 0 ? Part::trailer_line : Part::data;
}

}  // namespace linnet::http
