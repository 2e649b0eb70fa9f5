#include "base/system/ip_address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "base/text/text.hpp"

namespace linnet {
namespace {

constexpr std::size_t v4_start = 12;

/// Parses dotted decimal by hand. Nearly every forwarded request has an IPv4 address, and inet_pton would
/// need a terminated copy.
std::optional<IpAddress> parse_v4(std::string_view text) {
  std::uint32_t number = 0;
  std::size_t at = 0;
  for (int part = 0; part < 4; ++part) {
    if (part > 0) {
      if (at == text.size() || text[at] != '.') return std::nullopt;
      ++at;
    }
    const std::size_t start = at;
    std::uint32_t octet = 0;
    while (at < text.size() && at < start + 3 && is_digit(text[at])) octet = octet * 10 + (text[at++] - '0');
    if (at == start || octet > 255 || (text[start] == '0' && at > start + 1)) return std::nullopt;
    number = number << 8 | octet;
  }
  if (at != text.size()) return std::nullopt;
  return IpAddress::from_v4(number);
}

bool is_within(const IpAddress& address, std::span<const std::string_view> ranges) {
  return std::ranges::any_of(ranges, [&](std::string_view text) {
    const auto range = IpRange::parse(text);
    return range && range->contains(address);
  });
}

}  // namespace

IpAddress IpAddress::from_v4(std::uint32_t number) {
  const auto octet = [number](int shift) { return static_cast<std::uint8_t>(number >> shift); };
  return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, octet(24), octet(16), octet(8), octet(0)}};
}

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
  if (const auto v4 = parse_v4(text)) return v4;
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (text.size() >= terminated.size() || contains(text, '\0')) return std::nullopt;
  std::ranges::copy(text, terminated.begin());
  IpAddress address;
  if (inet_pton(AF_INET6, terminated.data(), address.bytes.data()) != 1) return std::nullopt;
  return address;
}

bool IpAddress::is_v4() const { return std::memcmp(bytes.data(), from_v4(0).bytes.data(), v4_start) == 0; }

bool IpAddress::is_unspecified() const { return *this == IpAddress() || *this == from_v4(0); }

bool IpAddress::is_loopback() const {
  constexpr IpAddress v6{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};
  return is_v4() ? bytes[v4_start] == 127 : *this == v6;
}

bool IpAddress::is_private() const {
  // The ranges are parsed only once, since this runs for each visit from an address that is past a limit.
  static const std::vector<IpRange> ranges = [] {
    std::vector<IpRange> all;
    all.reserve(loopback_ranges.size() + private_network_ranges.size());
    for (const std::string_view text : loopback_ranges) all.push_back(IpRange::parse(text).value());
    for (const std::string_view text : private_network_ranges) all.push_back(IpRange::parse(text).value());
    return all;
  }();
  return std::ranges::any_of(ranges, [&](const IpRange& range) { return range.contains(*this); });
}

bool IpAddress::is_public() const {
  constexpr auto reserved = std::to_array<std::string_view>(
      {"0.0.0.0/8", "192.0.0.0/24", "198.18.0.0/15", "224.0.0.0/3", "2001::/32", "2002::/16"});
  constexpr auto global = std::to_array<std::string_view>({"2000::/3"});
  constexpr auto translated = std::to_array<std::string_view>({"64:ff9b::/96"});
  if (is_within(*this, translated)) {
    IpAddress v4 = from_v4(0);
    std::copy(bytes.begin() + v4_start, bytes.end(), v4.bytes.begin() + v4_start);
    return v4.is_public();
  }
  return (is_v4() || is_within(*this, global)) && !is_private() && !is_within(*this, reserved);
}

std::string IpAddress::to_host() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (is_v4()) return inet_ntop(AF_INET, &bytes[v4_start], text.data(), text.size());
  return std::string("[") + inet_ntop(AF_INET6, bytes.data(), text.data(), text.size()) + ']';
}

std::optional<IpRange> IpRange::parse(std::string_view text) {
  const auto [address_text, bits_text] = cut(text, '/');
  const auto address = IpAddress::parse(address_text);
  const unsigned width = linnet::contains(address_text, ':') ? 128 : 32;
  const auto bits = linnet::contains(text, '/') ? parse_integer<unsigned>(bits_text) : width;
  if (!address || !bits || *bits > width) return std::nullopt;
  return IpRange(*address, 128 - width + *bits);
}

IpRange::IpRange(const IpAddress& first, unsigned bits) {
  IpAddress mask;
  for (unsigned bit = 0; bit < bits; ++bit)
    mask.bytes.at(bit / 8) |= static_cast<std::uint8_t>(0x80 >> bit % 8);
  mask_ = std::bit_cast<Words>(mask.bytes);
  first_ = std::bit_cast<Words>(first.bytes);
  first_ = {first_[0] & mask_[0], first_[1] & mask_[1]};
}

}  // namespace linnet
