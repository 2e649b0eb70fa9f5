#include "links/targets/host.hpp"

#include <algorithm>
#include <array>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

Error bad_host(std::string_view host, std::string_view cause) {
  return make_error(ErrorCode::invalid_url, "The host {} {}.", quote(host), cause);
}

std::vector<std::string_view> labels_of(std::string_view name) {
  if (name.ends_with('.')) name.remove_suffix(1);
  return split(name, '.');
}

/// A browser reads such a host as an IPv4 address or not at all.
bool ends_in_number(std::string_view name) {
  const std::string_view last = labels_of(name).back();
  if (last.starts_with("0x")) return last.find_first_not_of("0123456789abcdef", 2) == std::string_view::npos;
  return !last.empty() && std::ranges::all_of(last, is_digit);
}

std::optional<std::uint32_t> parse_v4_part(std::string_view part) {
  if (part == "0x") return 0;
  if (part.starts_with("0x")) return parse_integer<std::uint32_t>(part.substr(2), 16);
  return parse_integer<std::uint32_t>(part, part.starts_with('0') ? 8 : 10);
}

/// One to four numbers in any base, of which the last fills the bytes that are left.
std::optional<IpAddress> parse_v4(std::string_view name) {
  const auto parts = labels_of(name);
  if (parts.size() > 4) return std::nullopt;
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t bits = i + 1 < parts.size() ? 8 : 32 - 8 * i;
    const auto part = parse_v4_part(parts[i]);
    if (!part || std::uint64_t{*part} >> bits != 0) return std::nullopt;
    number = number << bits | *part;
  }
  return IpAddress::from_v4(static_cast<std::uint32_t>(number));
}

}  // namespace

Result<Host> Host::parse(std::string_view text) {
  if (text.empty()) return make_error(ErrorCode::invalid_url, "The URL has no host.");
  if (text.starts_with('[')) {
    const bool is_bracketed = text.ends_with(']') && contains(text, ':');
    const auto address = is_bracketed ? IpAddress::parse(text.substr(1, text.size() - 2)) : std::nullopt;
    if (!address) return bad_host(text, "is not a valid IPv6 address");
    return Host(to_lower(text), address);
  }

  const std::string decoded = percent_decode(text);
  auto name = is_utf8(decoded) ? domain_to_ascii(decoded) : std::nullopt;
  if (!name || name->empty()) return bad_host(text, "is not a valid international domain name");
  const auto is_allowed = [](char c) {
    return is_alphanumeric(c) || (is_visible(c) && !is_one_of(c, "#%/:<>?@[\\]^|"));
  };
  if (!std::ranges::all_of(*name, is_allowed)) {
    return bad_host(text, "has a character that no domain name can have");
  }
  if (!ends_in_number(*name)) return Host(std::move(*name), std::nullopt);

  const auto address = parse_v4(*name);
  if (!address) return bad_host(text, "ends in a number, but is not a valid IPv4 address");
  return Host(address->to_host(), address);
}

bool Host::is_local_name() const {
  static constexpr std::array<std::string_view, 5> local_zones{".localhost", ".local", ".localdomain",
                                                               ".internal", ".home.arpa"};
  const std::string_view name = without_final_dots();
  return !address_ && (!contains(name, '.') ||
                       std::ranges::any_of(local_zones, [&](auto zone) { return name.ends_with(zone); }));
}

std::string_view Host::without_final_dots() const {
  return std::string_view(text_).substr(0, text_.find_last_not_of('.') + 1);
}

}  // namespace linnet
