#include "base/text/text.hpp"

#include <utility>

#include <fmt/core.h>

#include <numeric>

namespace linnet {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (to_lower(c) == to_lower(b[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  parts.reserve(std::ranges::count(text, separator) + 1);
  for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string percent_encode(std::string_view text, bool (*keep)(char)) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string encoded;
  while (!text.empty()) {
    const std::size_t plain = std::ranges::find_if_not(text, keep) - text.begin();
    encoded += text.substr(0, plain);
    if (plain == text.size()) break;
    const auto byte = static_cast<unsigned char>(text[plain]);
    encoded += {'%', digits[byte >> 4], digits[byte & 15]};
    text.remove_prefix(plain + 1);
  }
  return encoded;
}

std::string percent_decode(std::string_view text) {
  std::string decoded;
  append_percent_decoded(decoded, text);
  return decoded;
}

void append_percent_decoded(std::string& decoded, std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool escapes = text[i] == '%' && i + 2 < text.size();
    if (const auto byte = escapes ? parse_integer<unsigned char>(text.substr(i + 1, 2), 16) : std::nullopt) {
      decoded += static_cast<char>(*byte);
      i += 2;
    } else {
      decoded += text[i];
    }
  }
}

std::string form_decode(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return percent_decode(spaced);
}

int quality_in(std::string_view options) {
  // The q parameter comes after any others.
  const auto [name, given] = cut(options.substr(options.rfind(';') + 1), '=');
  const std::string_view value = trim(given);
  if (!equals_ignoring_case(trim(name), "q") || !value.starts_with('0')) return 1000;
  int quality = 0;
  int worth = 100;
  for (const char digit : cut(value, '.').after.substr(0, 3))
    quality += is_digit(digit) ? (digit - '0') * std::exchange(worth, worth / 10) : 0;
  return quality;
}

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string suggest_nearest(std::string_view name, const std::vector<std::string_view>& candidates) {
  constexpr std::size_t longest_name = 100;
  if (name.empty() || name.size() > longest_name) return {};
  std::string_view nearest;
  std::size_t least = name.size() / 2 + 1;
  for (const std::string_view candidate : candidates) {
    // People often give only the last part of a name: "alias" for "custom_alias".
    const std::size_t distance = candidate.ends_with(name) ? 1 : edit_distance(name, candidate);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest.empty() ? "" : fmt::format(" Did you mean \"{}\"?", nearest);
}

}  // namespace linnet
