#include "base/text/unicode.hpp"

#include <unicode/bytestream.h>
#include <unicode/idna.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <unicode/uidna.h>
#include <unicode/uscript.h>
#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include "base/text/text.hpp"

namespace linnet {
namespace {

constexpr char32_t replacement_character = 0xfffd;

/// With no early exit, the compiler takes many bytes at a step.
bool all_ascii(std::string_view text) {
  char bits = 0;
  for (const char c : text) bits = static_cast<char>(bits | c);
  return is_ascii(bits);
}

icu::StringPiece piece(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

/// Bytes that are not UTF-8 become U+FFFD.
icu::UnicodeString from_utf8(std::string_view text) { return icu::UnicodeString::fromUTF8(piece(text)); }

std::string as_utf8(const icu::UnicodeString& text) {
  std::string bytes;
  text.toUTF8String(bytes);
  return bytes;
}

void require_success(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
}

icu::UnicodeString composed(const icu::UnicodeString& text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const nfc = icu::Normalizer2::getNFCInstance(status);
  require_success(status);
  icu::UnicodeString result = nfc->normalize(text, status);
  require_success(status);
  return result;
}

bool is_in(char32_t c, std::uint32_t categories) {
  return (U_GET_GC_MASK(static_cast<UChar32>(c)) & categories) != 0;
}

bool is_invisible(char32_t c) {
  return u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
}

const icu::IDNA& uts46() {
  static const std::unique_ptr<icu::IDNA> instance = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::IDNA> made(icu::IDNA::createUTS46Instance(UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ |
                                                                       UIDNA_NONTRANSITIONAL_TO_ASCII |
                                                                       UIDNA_NONTRANSITIONAL_TO_UNICODE,
                                                                   status));
    require_success(status);
    return made;
  }();
  return *instance;
}

}  // namespace

bool is_utf8(std::string_view text) {
  if (all_ascii(text)) return true;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, piece(text).data(), piece(text).length(), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::u32string code_points(std::string_view text) {
  const icu::UnicodeString wide = from_utf8(text);
  std::u32string points;
  for (std::int32_t i = 0; i < wide.length(); i = wide.moveIndex32(i, 1)) {
    points += static_cast<char32_t>(wide.char32At(i));
  }
  return points;
}

std::string to_utf8(std::u32string_view points) {
  icu::UnicodeString wide;
  for (const char32_t c : points) wide.append(static_cast<UChar32>(c));
  return as_utf8(wide);
}

std::optional<std::string> utf16_to_utf8(std::string_view bytes) {
  if (!bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) return std::nullopt;
  return as_utf8(icu::UnicodeString(piece(bytes).data(), piece(bytes).length(), "UTF-16"));
}

std::string to_nfc(std::string_view text) {
  return all_ascii(text) ? std::string(text) : as_utf8(composed(from_utf8(text)));
}

std::string fold_case(std::string_view text) {
  return all_ascii(text) ? to_lower(text) : as_utf8(composed(composed(from_utf8(text)).foldCase()));
}

std::string fold_for_search(std::string_view text) {
  // Unicode does not take these letters apart, though people who lack their keys do.
  constexpr auto plain_spellings = std::to_array<std::pair<char16_t, std::u16string_view>>({{u'đ', u"d"},
                                                                                            {u'ð', u"d"},
                                                                                            {u'ø', u"o"},
                                                                                            {u'ł', u"l"},
                                                                                            {u'ħ', u"h"},
                                                                                            {u'ı', u"i"},
                                                                                            {u'æ', u"ae"},
                                                                                            {u'œ', u"oe"},
                                                                                            {u'’', u"'"}});
  if (all_ascii(text)) return to_lower(text);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const nfkd = icu::Normalizer2::getNFKDInstance(status);
  require_success(status);
  const icu::UnicodeString parts =
      nfkd->normalize(nfkd->normalize(from_utf8(text), status).foldCase(), status);
  require_success(status);

  icu::UnicodeString plain;
  for (std::int32_t i = 0; i < parts.length(); ++i) {
    const char16_t unit = parts[i];
    const auto* const spelling =
        std::ranges::find(plain_spellings, unit, [](const auto& one) { return one.first; });
    // The marks of other scripts, such as vowel signs, make another word.
    const bool is_accent = ublock_getCode(unit) == UBLOCK_COMBINING_DIACRITICAL_MARKS;
    if (spelling != plain_spellings.end()) {
      for (const char16_t letter : spelling->second) plain.append(letter);
    } else if (!is_accent) {
      plain.append(unit);
    }
  }
  return as_utf8(composed(plain));
}

bool has_control_character(std::string_view text) {
  if (find_control(text) != text.size()) return true;
  return !all_ascii(text) &&
         std::ranges::any_of(code_points(text), [](char32_t c) { return is_in(c, U_GC_CC_MASK); });
}

std::string printable(std::string_view text) {
  std::u32string points = code_points(text);
  std::ranges::replace_if(points, [](char32_t c) { return is_in(c, U_GC_CC_MASK); }, replacement_character);
  return to_utf8(points);
}

std::string quote(std::string_view text) {
  constexpr std::size_t most = 80;
  std::u32string points = code_points(text.substr(0, (most + 1) * U8_MAX_LENGTH));
  if (points.size() > most) points = points.substr(0, most) + U"…";
  return '"' + printable(to_utf8(points)) + '"';
}

bool is_letter_or_digit(char32_t c) { return is_in(c, U_GC_L_MASK | U_GC_ND_MASK) && !is_invisible(c); }

bool is_combining_mark(char32_t c) { return is_in(c, U_GC_MN_MASK | U_GC_MC_MASK) && !is_invisible(c); }

bool is_white_space(char32_t c) { return u_isUWhiteSpace(static_cast<UChar32>(c)) != 0; }

bool is_punctuation_or_space(char32_t c) { return is_in(c, U_GC_P_MASK | U_GC_Z_MASK | U_GC_CF_MASK); }

bool is_emoji(char32_t c) {
  return u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_EXTENDED_PICTOGRAPHIC) != 0 ||
         u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_REGIONAL_INDICATOR) != 0;
}

bool extends_emoji(char32_t c) {
  return c >= 0x80 && u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_EMOJI_COMPONENT) != 0;
}

std::string domain_to_unicode(std::string_view domain) {
  icu::UnicodeString shown;
  icu::IDNAInfo info;
  UErrorCode status = U_ZERO_ERROR;
  uts46().nameToUnicode(from_utf8(domain), shown, info, status);
  require_success(status);
  return as_utf8(shown);
}

bool imitates_latin(std::string_view host) {
  // The Cyrillic and Greek letters that are drawn as Latin ones, and the Latin ones that are all but plain.
  constexpr std::u32string_view twins = U"аьсԁеһіјкӏмпорԛгѕтѵԝхуαικνορτυχ";
  constexpr std::u32string_view near_plain = U"ɑɡɩɪḃḅḋḍḳḷḿṁṃṅṇṕṗṙṛṡṣṫṭṿẇẉẋẓ";
  if (!contains(host, "xn--")) return false;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUIDNAPointer idna(uidna_openUTS46(UIDNA_NONTRANSITIONAL_TO_UNICODE, &status));
  std::string shown(host.size() * 4, 0);
  UIDNAInfo info = UIDNA_INFO_INITIALIZER;
  const int size = uidna_nameToUnicodeUTF8(idna.getAlias(), host.data(), static_cast<int>(host.size()),
                                           shown.data(), static_cast<int>(shown.size()), &info, &status);
  if (U_FAILURE(status) != 0) return true;
  shown.resize(size);

  const bool has_latin_ending = !host.substr(host.rfind('.') + 1).starts_with("xn--");
  return std::ranges::any_of(split(shown, '.'), [&](std::string_view label) {
    const std::u32string letters = code_points(label);
    const auto has = [&](UScriptCode script) {
      return std::ranges::any_of(
          letters, [&](char32_t c) { return uscript_getScript(static_cast<UChar32>(c), &status) == script; });
    };
    if (letters.find_first_of(near_plain) != std::u32string::npos) return true;
    if (!has(USCRIPT_CYRILLIC) && !has(USCRIPT_GREEK) && !has(USCRIPT_ARMENIAN)) return false;
    return has(USCRIPT_LATIN) || (has_latin_ending && std::ranges::all_of(letters, [&](char32_t c) {
                                    return c < 0x80 || twins.find(c) != std::u32string_view::npos;
                                  }));
  });
}

std::optional<std::string> domain_to_ascii(std::string_view domain) {
  // The URL Standard turns off CheckHyphens and VerifyDnsLength, which ICU always reports.
  constexpr std::uint32_t allowed = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                                    UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                                    UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
  // The URL Standard leaves an ASCII name unchecked, even where a label only looks like Punycode.
  if (all_ascii(domain)) return to_lower(domain);
  // Since Unicode 15.1 a capital sharp s is ß. Older tables make it "ss", which is another host.
  const icu::UnicodeString name = from_utf8(domain).findAndReplace(u"ẞ", u"ß");
  icu::UnicodeString ascii;
  icu::IDNAInfo info;
  UErrorCode status = U_ZERO_ERROR;
  uts46().nameToASCII(name, ascii, info, status);
  if (U_FAILURE(status) != 0 || (info.getErrors() & ~allowed) != 0) return std::nullopt;
  return as_utf8(ascii);
}

}  // namespace linnet
