#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "links/model/ids.hpp"

namespace linnet {

/// No link's code, and no key, is longer.
inline constexpr std::size_t max_code_bytes = 512;

/// What follows the base URL in a short link, as its owner spelt it, in NFC.
class Code {
 public:
  Code() = default;

  /// Checks the spelling of a code that a user chose.
  static Result<Code> from_alias(std::string_view alias);
  /// For a code that was generated or stored.
  static Code trusted(std::string text) { return Code(std::move(text)); }

  [[nodiscard]] const std::string& text() const { return text_; }
  bool operator==(const Code&) const = default;

 private:
  explicit Code(std::string text) : text_(std::move(text)) {}

  std::string text_;
};

/// A code as it stands in a URL's path or in a header.
std::string encode_code(std::string_view code);

enum class LetterCase : std::uint8_t { matters, ignored };

/// What a link is looked up by. Every spelling that leads to a link has the same key.
struct LinkKey {
  DomainId domain{};
  std::string code;

  static LinkKey of(DomainId domain, const Code& code, LetterCase letter_case);
  /// Takes any bytes. Nothing if no link could have them as its code.
  static std::optional<LinkKey> parse(DomainId domain, std::string_view text, LetterCase letter_case);

  bool operator==(const LinkKey&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const LinkKey& key) {
    return Hash::combine(std::move(hash), key.domain, key.code);
  }
};

}  // namespace linnet
