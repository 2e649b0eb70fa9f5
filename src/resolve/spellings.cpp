#include "resolve/spellings.hpp"

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/codes/stems.hpp"

namespace linnet {
namespace {

/// Whether a path has a ".." segment. Forwarded to a target, it would lead a browser out of the target's
/// path.
bool climbs(std::string_view rest) {
  std::string decoded = percent_decode(rest);
  std::ranges::replace(decoded, '\\', '/');
  return contains(decoded + '/', "/../");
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

std::vector<Spelling> spellings_of(DomainId domain, std::string_view path, LetterCase letter_case) {
  constexpr std::size_t most_prefixes = 8;
  std::vector<Spelling> spellings;
  const std::string decoded = percent_decode(path);
  for (LinkKey& key : keys_for_path(domain, decoded, letter_case)) spellings.push_back({std::move(key)});
  if (decoded.ends_with('+')) {
    if (auto key = LinkKey::parse(domain, decoded.substr(0, decoded.size() - 1), letter_case))
      spellings.push_back({std::move(*key), true});
  }
  if (const auto [code, query] = cut(path, '&'); !query.empty()) {
    if (auto key = LinkKey::parse(domain, percent_decode(code), letter_case))
      spellings.push_back({.key = std::move(*key), .query = query});
  }
  if (climbs(path)) return spellings;
  const auto first_prefix = std::ssize(spellings);
  std::size_t slash = path.find('/');
  for (std::size_t i = 0; i < most_prefixes && slash != std::string_view::npos;
       ++i, slash = path.find('/', slash + 1)) {
    if (auto key = LinkKey::parse(domain, percent_decode(path.substr(0, slash)), letter_case))
      spellings.insert(spellings.begin() + first_prefix, {std::move(*key), false, path.substr(slash)});
  }
  return spellings;
}

}  // namespace linnet
