#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace linnet {

/// An IPv6 address, or an IPv4 one in its mapped form (::ffff:a.b.c.d).
struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};

  static IpAddress from_v4(std::uint32_t number);
  /// Dotted decimal, or IPv6 without brackets.
  static std::optional<IpAddress> parse(std::string_view text);

  [[nodiscard]] bool is_v4() const;
  /// 0.0.0.0 or ::, which a listener uses for "every address".
  [[nodiscard]] bool is_unspecified() const;
  [[nodiscard]] bool is_loopback() const;
  /// Loopback, link-local, or set aside for private networks.
  [[nodiscard]] bool is_private() const;

  /// One that any host on the internet could reach: not private, multicast, reserved or a way to one that is.
  [[nodiscard]] bool is_public() const;

  /// The bytes that one customer's addresses share: all of an IPv4 one's, or an IPv6 one's /64.
  [[nodiscard]] std::string_view customer() const {
    return {reinterpret_cast<const char*>(bytes.data()), is_v4() ? bytes.size() : 8};
  }

  /// As a URL spells it: IPv6 is in brackets.
  [[nodiscard]] std::string to_host() const;

  bool operator==(const IpAddress&) const = default;
};

class IpRange {
 public:
  /// CIDR notation, or one address.
  static std::optional<IpRange> parse(std::string_view text);

  [[nodiscard]] bool contains(const IpAddress& address) const;

 private:
  IpRange(const IpAddress& first, unsigned bits) : first_(first), bits_(bits) {}

  IpAddress first_;
  unsigned bits_;
};

inline constexpr std::array<std::string_view, 2> loopback_ranges{"127.0.0.0/8", "::1"};
inline constexpr std::array<std::string_view, 7> private_network_ranges{
    "10.0.0.0/8",     "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10",
    "169.254.0.0/16", "fc00::/7",      "fe80::/10"};

}  // namespace linnet
