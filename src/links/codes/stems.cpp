#include "links/codes/stems.hpp"

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {

bool is_stray(char32_t c) {
  // An alias can end in - or _, so dropping those could lead to somebody else's link.
  if (c == '-' || c == '_' || is_emoji(c) || (extends_emoji(c) && c != U'\u200d')) return false;
  return is_punctuation_or_space(c) || (c < 0x80 && is_one_of(static_cast<char>(c), "<>|~^`\r\n\t"));
}

std::optional<LinkKey> stem_of(const LinkKey& key) {
  if (key.domain != default_domain) return std::nullopt;
  const std::string_view segment = cut(key.code, '/').before;
  if (!segment.empty() && is_alphanumeric(segment.back())) return LinkKey{key.domain, std::string(segment)};
  std::u32string points = code_points(segment);
  while (!points.empty() && (is_stray(points.back()) || points.back() == '+')) points.pop_back();
  return LinkKey{key.domain, to_utf8(points)};
}

}  // namespace linnet
