#pragma once

// IP addresses and CIDR ranges, as plain values that any thread may use.

#include <array>
#include <bit>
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

  /// Whether any host on the internet could reach the address: it is not private, multicast or reserved, and
  /// is no tunnel or NAT64 form that could lead to such an address.
  [[nodiscard]] bool is_public() const;

  /// The bytes that identify one customer of an ISP: a whole IPv4 address, or the /64 of an IPv6 address.
  [[nodiscard]] std::string_view customer() const {
    return {reinterpret_cast<const char*>(bytes.data()), is_v4() ? bytes.size() : 8};
  }

  /// The address as a URL's host, with IPv6 in brackets.
  [[nodiscard]] std::string to_host() const;
  /// The same without the brackets.
  [[nodiscard]] std::string text() const {
    const std::string host = to_host();
    return is_v4() ? host : host.substr(1, host.size() - 2);
  }

  bool operator==(const IpAddress&) const = default;
};

/// The address that a request is from, as rate limits count it.
struct Remote {
  IpAddress address;
  /// Whether a proxy's header gave the address. Otherwise it is the address of the connection's peer.
  bool is_forwarded = false;

  /// Whether all clients may share this address, as they share that of a container's gateway, or of a proxy
  /// that does not name its clients.
  [[nodiscard]] bool may_be_everybody() const { return !is_forwarded && address.is_private(); }
};

class IpRange {
 public:
  /// CIDR notation, or one address.
  static std::optional<IpRange> parse(std::string_view text);

  [[nodiscard]] bool contains(const IpAddress& address) const {
    const auto words = std::bit_cast<Words>(address.bytes);
    return (words[1] & mask_[1]) == first_[1] && (words[0] & mask_[0]) == first_[0];
  }

 private:
  using Words = std::array<std::uint64_t, 2>;

  IpRange(const IpAddress& first, unsigned bits);

  Words first_;
  Words mask_;
};

inline constexpr std::array<std::string_view, 2> loopback_ranges{"127.0.0.0/8", "::1"};
inline constexpr std::array<std::string_view, 7> private_network_ranges{
    "10.0.0.0/8",     "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10",
    "169.254.0.0/16", "fc00::/7",      "fe80::/10"};

}  // namespace linnet
