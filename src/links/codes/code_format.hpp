#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/crypto/crypto.hpp"
#include "base/result.hpp"
#include "links/codes/code.hpp"

namespace linnet {

enum class Generator : std::uint8_t { counter, snowflake };
enum class Alphabet : std::uint8_t { base62, base58 };

/// How codes are made and compared. It is fixed when a store is created.
struct CodeFormat {
  static constexpr unsigned shortest = 3;
  /// The codes of this length still fit a 64-bit number.
  static constexpr unsigned longest = 10;

  Generator generator = Generator::counter;
  Alphabet alphabet = Alphabet::base62;
  unsigned length = 7;
  LetterCase letter_case = LetterCase::matters;

  /// The characters of generated codes, in order of value.
  [[nodiscard]] std::string_view digits() const;
  /// Padded to `width` with the alphabet's zero.
  [[nodiscard]] std::string spell(std::uint64_t number, unsigned width) const;
  /// The inverse of `spell`, for texts of exactly `length` digits.
  [[nodiscard]] std::optional<std::uint64_t> read(std::string_view text) const;

  bool operator==(const CodeFormat&) const = default;
};

/// A store's format, and the secret that it scrambles its counter with.
struct CodeScheme {
  CodeFormat format;
  SipKey key{};

  static CodeScheme with_random_key(const CodeFormat& format);
};

/// Names the first setting in which `wanted` differs from what a store was created with.
Result<> require_same_format(const CodeFormat& stored, const CodeFormat& wanted);

}  // namespace linnet
