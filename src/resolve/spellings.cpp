#include "resolve/spellings.hpp"

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace linnet {
namespace {

bool is_stray(char32_t c) {
  // An alias can end in - or _, so dropping those could lead to somebody else's link.
  if (c == '-' || c == '_') return false;
  return is_punctuation_or_space(c) || (c < 0x80 && is_one_of(static_cast<char>(c), "<>|~^`\r\n\t"));
}

}  // namespace

std::vector<LinkKey> keys_for_path(DomainId domain, std::string_view path, LetterCase letter_case) {
  // Each key may cost a read, so a long run of punctuation is not tried at every length.
  constexpr std::size_t most_partial_keys = 3;
  std::vector<LinkKey> keys;
  if (path.size() > 2 * max_code_bytes || !is_utf8(path)) return keys;
  for (std::u32string points = code_points(path); !points.empty(); points.pop_back()) {
    const bool is_bare = !is_stray(points.back());
    if (is_bare || keys.size() < most_partial_keys) {
      if (auto key = LinkKey::parse(domain, to_utf8(points), letter_case)) keys.push_back(std::move(*key));
    }
    if (is_bare) break;
  }
  return keys;
}

}  // namespace linnet
