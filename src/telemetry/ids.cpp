#include "telemetry/ids.hpp"

#include <fmt/core.h>

#include "base/text/text.hpp"

namespace linnet {

bool is_usable_request_id(std::string_view text) {
  constexpr std::size_t longest = 64;
  return !text.empty() && text.size() <= longest &&
         std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || c == '-' || c == '_'; });
}

std::string TraceId::text() const { return fmt::format("{:016x}{:016x}", high, low); }

std::optional<TraceParent> TraceParent::parse(std::string_view text) {
  constexpr std::string_view shape = "xx-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx-xxxxxxxxxxxxxxxx-xx";
  const auto fits = [](char c, char wanted) {
    return wanted == 'x' ? is_digit(c) || (c >= 'a' && c <= 'f') : c == wanted;
  };
  if (!std::ranges::equal(text.substr(0, shape.size()), shape, fits) || text.starts_with("ff"))
    return std::nullopt;
  // A later version may add parts.
  if (text.size() > shape.size() && (text.starts_with("00") || text[shape.size()] != '-'))
    return std::nullopt;
  const auto number = [&](std::size_t start, std::size_t size) {
    return parse_integer<std::uint64_t>(text.substr(start, size), 16).value_or(0);
  };
  const TraceParent parent{{number(3, 16), number(19, 16)}, number(36, 16), number(53, 2) % 2 == 1};
  if (parent.span == 0 || (parent.trace.high == 0 && parent.trace.low == 0)) return std::nullopt;
  return parent;
}

}  // namespace linnet
