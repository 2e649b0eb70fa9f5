#include "transfer/cells/values.hpp"

#include <re2/re2.h>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::transfer {
namespace {

bool is_among(std::string_view text, std::string_view words) {
  return std::ranges::any_of(split(words, ' '),
                             [&](std::string_view word) { return equals_ignoring_case(text, word); });
}

/// With ASCII in place of the full-width forms that East Asian keyboards type.
std::string narrowed(std::string_view text) {
  constexpr char32_t shift = U'！' - U'!';
  std::u32string points = code_points(text);
  for (char32_t& point : points) point -= point >= U'！' && point <= U'～' ? shift : 0;
  return to_utf8(points);
}

/// A spreadsheet's 4.12E+02, unless it has dropped digits.
std::optional<std::uint64_t> parse_scientific(const std::string& text) {
  static const RE2 scientific(R"((\d)(?:[.,](\d+))?[eE]\+?(\d\d?))");
  std::string first;
  std::string rest;
  unsigned places = 0;
  if (!RE2::FullMatch(text, scientific, &first, &rest, &places) || rest.size() < places ||
      rest.find_first_not_of('0', places) != std::string::npos)
    return std::nullopt;
  return parse_integer<std::uint64_t>(first + rest.substr(0, places));
}

}  // namespace

std::string_view strip(std::string_view text) {
  for (std::size_t size = 0; std::exchange(size, text.size()) != text.size();) {
    text = trim(text);
    for (const std::string_view space : {"\u00A0", "\u200B", "\uFEFF"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

bool says_nothing(std::string_view text) {
  if (text.empty() || text.starts_with("0000-00-00")) return true;
  return !is_digit(text.front()) && is_among(text, R"(- -- – — null \N nil none never n/a na #n/a nan)");
}

Result<std::uint64_t> parse_count(std::string_view text) {
  constexpr std::uint64_t most = 1'000'000'000'000'000;
  static const RE2 grouped(
      R"(\+?(\d+|[1-9]\d{0,2}(?:[,.'_ \x{a0}\x{202f}\x{2009}\x{2019}]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:[.,]00?)?)");
  std::optional<std::uint64_t> count = parse_integer<std::uint64_t>(text);
  if (std::string digits; !count && RE2::FullMatch(narrowed(text), grouped, &digits)) {
    std::erase_if(digits, std::not_fn(is_digit));
    count = parse_integer<std::uint64_t>(digits);
  }
  if (!count) count = parse_scientific(std::string(text));
  if (!count || *count > most)
    return invalid("{} is not a whole number from 0 up, with all its digits.", quote(text));
  return *count;
}

Result<bool> parse_truth(std::string_view text) {
  if (is_among(text, "true yes y 1 on wahr vrai")) return true;
  if (says_nothing(text) || is_among(text, "false no n 0 off falsch faux")) return false;
  return invalid("{} is neither true nor false.", quote(text));
}

Result<LinkStatus> parse_foreign_status(std::string_view cell) {
  const std::string text = narrowed(cell.substr(0, cell.find_last_not_of('.') + 1));
  if (const auto status = parse_status(to_lower(text))) return *status;
  // An archived link is only out of its owner's sight.
  if (is_among(text, "enabled live published archived hidden ok")) return LinkStatus::active;
  if (is_among(text, "inactive deactivated blocked paused suspended removed trashed draft"))
    return LinkStatus::disabled;
  return invalid(
      "{} does not say whether the link should work. Write active or disabled, or leave the column out "
      "(--column status=).",
      quote(cell));
}

std::vector<std::string> parse_list(std::string_view text, char separator) {
  std::vector<std::string> items;
  if (const Result<Json> json = text.starts_with('[') ? Json::parse(text) : Json();
      json && json->array() != nullptr) {
    for (const Json& item : *json->array()) {
      const Json& name = item.object() != nullptr ? item["name"] : item;
      items.push_back(name.string() != nullptr ? *name.string() : name.text());
    }
    return items;
  }
  for (const char usual : {'|', ',', ';', '\n'}) {
    if (separator == 0 && contains(text, usual)) separator = usual;
  }
  for (const std::string_view item : split(text, separator)) {
    if (!strip(item).empty()) items.emplace_back(strip(item));
  }
  return items;
}

}  // namespace linnet::transfer
