#include "links/codes/code.hpp"

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

constexpr std::size_t max_alias_length = 64;

template <class... Args>
Error bad_alias(fmt::format_string<Args...> format, Args&&... args) {
  return make_error(ErrorCode::invalid_alias, format, std::forward<Args>(args)...);
}

std::string key_text(std::string_view text, LetterCase letter_case) {
  return letter_case == LetterCase::ignored ? fold_case(text) : to_nfc(text);
}

}  // namespace

Result<Code> Code::from_alias(std::string_view alias) {
  if (alias.empty()) return bad_alias("The alias is empty. Leave it out to get a generated code.");
  if (!is_utf8(alias)) return bad_alias("The alias is not UTF-8 text.");
  std::string text = to_nfc(alias);
  const std::u32string points = code_points(text);
  if (points.size() > max_alias_length) {
    return bad_alias("The alias has {} characters, and the most is {}.", points.size(), max_alias_length);
  }
  bool after_letter = false;
  bool after_emoji = false;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const char32_t c = points[i];
    const bool is_keycap = i > 0 && points[i - 1] < 0x80 && is_digit(static_cast<char>(points[i - 1])) &&
                           points.substr(i).starts_with(U"\ufe0f\u20e3");
    after_letter = is_letter_or_digit(c) || (after_letter && is_combining_mark(c));
    after_emoji = is_emoji(c) || is_keycap || (after_emoji && extends_emoji(c));
    if (!after_letter && !after_emoji && (c >= 0x80 || !is_one_of(static_cast<char>(c), "-_/.~"))) {
      return bad_alias(
          "The alias has {} (U+{:04X}). Use letters, digits, emoji, -, _, . and ~, with / between segments.",
          quote(to_utf8({&c, 1})), static_cast<std::uint32_t>(c));
    }
  }
  // Chat and mail take such a mark for the end of a sentence, and browsers take dots for a way through
  // folders.
  for (const std::string_view segment : split(text, '/')) {
    if (!segment.empty() &&
        (is_one_of(segment.front(), ".~") || is_one_of(segment.back(), ".~") || contains(segment, "..")))
      return bad_alias(
          "A . or a ~ can stand only inside an alias's segment, and two dots cannot follow each other.");
  }
  if (text.starts_with('/') || text.ends_with('/') || contains(text, "//")) {
    return bad_alias("The alias has an empty segment. A / can stand only between two segments.");
  }
  return Code(std::move(text));
}

std::string encode_code(std::string_view code) {
  return percent_encode(code, [](char c) { return is_unreserved(c) || c == '/'; });
}

LinkKey LinkKey::of(DomainId domain, const Code& code, LetterCase letter_case) {
  return {domain, key_text(code.text(), letter_case)};
}

std::optional<LinkKey> LinkKey::parse(DomainId domain, std::string_view text, LetterCase letter_case) {
  if (text.empty() || !is_utf8(text) || has_control_character(text)) return std::nullopt;
  LinkKey key{domain, key_text(text, letter_case)};
  if (key.code.size() > max_code_bytes) return std::nullopt;
  return key;
}

}  // namespace linnet
