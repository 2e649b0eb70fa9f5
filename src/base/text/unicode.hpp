#pragma once

// UTF-8 text, by Unicode's tables. Unless a function says otherwise, its input must be valid UTF-8. Any
// thread may call.

#include <optional>
#include <string>
#include <string_view>

namespace linnet {

/// Takes any bytes.
bool is_utf8(std::string_view text);
std::u32string code_points(std::string_view text);
std::string to_utf8(std::u32string_view points);
/// Converts UTF-16 that starts with a byte order mark. Returns nothing for any other bytes.
std::optional<std::string> utf16_to_utf8(std::string_view bytes);

std::string to_nfc(std::string_view text);
/// The NFC form that all of the text's spellings in upper and lower case share.
std::string fold_case(std::string_view text);

/// Like `fold_case`, and without accents: the form in which a search compares texts.
std::string fold_for_search(std::string_view text);

bool has_control_character(std::string_view text);
/// Takes any bytes, and replaces those that could upset a terminal or a JSON reader with U+FFFD.
std::string printable(std::string_view text);
/// Quotes the first 80 characters of any bytes for a message, made `printable`.
std::string quote(std::string_view text);

/// Whether `c` is a visible letter or digit, in any script.
bool is_letter_or_digit(char32_t c);
/// An accent or a vowel sign, which belongs to the letter before it.
bool is_combining_mark(char32_t c);
bool is_punctuation_or_space(char32_t c);
bool is_white_space(char32_t c);
/// A picture, or half of a flag.
bool is_emoji(char32_t c);
/// A skin tone, a joiner or another part that can follow an emoji within one picture.
bool extends_emoji(char32_t c);

/// Whether a host name, given in ASCII, would show letters of another script that pass for Latin ones.
bool imitates_latin(std::string_view host);

/// A host name as a browser looks it up: UTS 46 with the URL Standard's options. Nothing if it is invalid.
std::optional<std::string> domain_to_ascii(std::string_view domain);
/// A host name in Punycode as people write it.
std::string domain_to_unicode(std::string_view domain);

}  // namespace linnet
