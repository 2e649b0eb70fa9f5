#pragma once

// Functions on text as bytes, for any thread. Those that need Unicode's tables are in unicode.hpp.

#include <algorithm>

#include <charconv>
#include <cstdint>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes/byte_block.hpp"

namespace linnet {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }
/// ASCII that is neither a control character nor a space.
constexpr bool is_visible(char c) { return c > 0x20 && c < 0x7f; }

/// Whether `c` is in `set`. Meant for a short literal, for which the search is inlined.
constexpr bool is_one_of(char c, std::string_view set) { return std::ranges::find(set, c) != set.end(); }

constexpr bool contains(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }
constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

[[gnu::always_inline]] constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return to_lower(c); };
  // Unlike `a == b`, this comparison is inlined when `b` is a literal.
  return a.size() == b.size() &&
         (std::equal(b.begin(), b.end(), a.begin()) || std::ranges::equal(a, b, {}, lower, lower));
}

/// Where the first control character is, or the text's size if it has none.
[[gnu::always_inline]] inline std::size_t find_control(std::string_view text) {
  if (text.size() < ByteBlock::size) return std::ranges::find_if(text, is_control) - text.begin();
  for (std::size_t at = 0;; at += ByteBlock::size) {
    // The last block overlaps the one before it.
    const std::size_t start = std::min(at, text.size() - ByteBlock::size);
    const auto bytes = ByteBlock::load(&text[start]);
    const std::size_t found = ByteBlock::first_set((bytes < 0x20) | (bytes == 0x7f));
    if (found < ByteBlock::size || start + found == text.size()) return start + found;
  }
}

/// The text without the ASCII white space around it.
constexpr std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Whether `host` is `domain` itself, or a subdomain of it.
constexpr bool is_under(std::string_view host, std::string_view domain) {
  return host.ends_with(domain) &&
         (host.size() == domain.size() || host[host.size() - domain.size() - 1] == '.');
}

struct Halves {
  std::string_view before;
  std::string_view after;
};

/// Cuts at the first `separator`. With none, all of the text is `before`.
constexpr Halves cut(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

/// The whole text as a number that fits the type.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::string to_lower(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// Writes as %XX each byte that `keep` refuses.
std::string percent_encode(std::string_view text, bool (*keep)(char));
/// Whether a byte can stand for itself anywhere in a URL.
constexpr bool is_unreserved(char c) { return is_alphanumeric(c) || is_one_of(c, "-._~"); }
/// Decodes %XX escapes. A % that two hexadecimal digits do not follow stays as it is, as in a browser.
std::string percent_decode(std::string_view text);
void append_percent_decoded(std::string& decoded, std::string_view text);
/// Like `percent_decode`, but also reads + as a space, as in a query.
std::string form_decode(std::string_view text);

/// The weight of an item in one of HTTP's Accept fields, in thousandths, from what follows its semicolon.
int quality_in(std::string_view options);

std::string escape_html(std::string_view text);

/// " Did you mean "x"?" for the candidate nearest to a misspelt name, or nothing if none is near.
std::string suggest_nearest(std::string_view name, const std::vector<std::string_view>& candidates);

}  // namespace linnet
