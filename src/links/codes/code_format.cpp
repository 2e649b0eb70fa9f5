#include "links/codes/code_format.hpp"

#include <algorithm>
#include <array>

namespace linnet {
namespace {

using Setting = std::pair<std::string_view, std::string>;

std::array<Setting, 4> as_settings(const CodeFormat& format) {
  return {{{"codes.generator", format.generator == Generator::counter ? "counter" : "snowflake"},
           {"codes.alphabet", format.alphabet == Alphabet::base62 ? "base62" : "base58"},
           {"codes.length", std::to_string(format.length)},
           {"links.case_insensitive", format.letter_case == LetterCase::ignored ? "true" : "false"}}};
}

}  // namespace

std::string_view CodeFormat::digits() const {
  if (letter_case == LetterCase::ignored) return "0123456789abcdefghijklmnopqrstuvwxyz";
  if (alphabet == Alphabet::base58) return "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
  return "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
}

std::string CodeFormat::spell(std::uint64_t number, unsigned width) const {
  const std::string_view base = digits();
  std::string text;
  for (; number > 0 || text.size() < width; number /= base.size()) text += base[number % base.size()];
  std::ranges::reverse(text);
  return text;
}

std::optional<std::uint64_t> CodeFormat::read(std::string_view text) const {
  if (text.size() != length) return std::nullopt;
  const std::string_view base = digits();
  std::uint64_t number = 0;
  for (const char c : text) {
    const std::size_t digit = base.find(c);
    if (digit == std::string_view::npos) return std::nullopt;
    number = number * base.size() + digit;
  }
  return number;
}

CodeScheme CodeScheme::with_random_key(const CodeFormat& format) { return {format, random_sip_key()}; }

Result<> require_same_format(const CodeFormat& stored, const CodeFormat& wanted) {
  const auto then = as_settings(stored);
  const auto now = as_settings(wanted);
  const auto [was, is] = std::ranges::mismatch(then, now);
  if (was == then.end()) return Done{};
  return invalid(
      "{0} is {2}, but this store was created with {1}, and its links depend on that. "
      "Set {0} to {1}, or use a new data directory.",
      was->first, was->second, is->second);
}

}  // namespace linnet
