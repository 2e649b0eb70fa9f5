#include "http/trusted_proxies.hpp"

#include <algorithm>
#include <array>

#include "base/unicode.hpp"

namespace linnet::http {
namespace {

/// As Cloudflare publishes them at https://www.cloudflare.com/ips/.
constexpr std::array<std::string_view, 22> cloudflare_ranges{
    "103.21.244.0/22",  "103.22.200.0/22", "103.31.4.0/22",   "104.16.0.0/13",    "104.24.0.0/14",
    "108.162.192.0/18", "131.0.72.0/22",   "141.101.64.0/18", "162.158.0.0/15",   "172.64.0.0/13",
    "173.245.48.0/20",  "188.114.96.0/20", "190.93.240.0/20", "197.234.240.0/22", "198.41.128.0/17",
    "2400:cb00::/32",   "2405:8100::/32",  "2405:b500::/32",  "2606:4700::/32",   "2803:f800::/32",
    "2a06:98c0::/29",   "2c0f:f248::/32"};

std::vector<std::string_view> expand(std::string_view item) {
  if (item == "cloudflare") return {cloudflare_ranges.begin(), cloudflare_ranges.end()};
  if (item != "loopback" && item != "private") return {item};
  std::vector<std::string_view> ranges(loopback_ranges.begin(), loopback_ranges.end());
  if (item == "private") std::ranges::copy(private_network_ranges, std::back_inserter(ranges));
  return ranges;
}

/// Some proxies add the port: 203.0.113.7:4711, or [2001:db8::1]:4711.
std::optional<IpAddress> parse_hop(std::string_view text) {
  if (const auto address = IpAddress::parse(text)) return address;
  return IpAddress::parse(text.starts_with('[') ? cut(text.substr(1), ']').before : cut(text, ':').before);
}

}  // namespace

Result<TrustedProxies> TrustedProxies::parse(const std::vector<std::string>& items) {
  TrustedProxies proxies;
  for (const std::string& item : items) {
    for (const std::string_view text : expand(item)) {
      const auto range = IpRange::parse(text);
      if (!range)
        return invalid("{} is not an address, a CIDR range, loopback, private or cloudflare.", quote(item));
      proxies.ranges_.push_back(*range);
    }
  }
  return proxies;
}

bool TrustedProxies::trusts(const IpAddress& address) const {
  return std::ranges::any_of(ranges_, [&](const IpRange& range) { return range.contains(address); });
}

IpAddress TrustedProxies::client_behind(const IpAddress& peer, const RequestHead& head) const {
  IpAddress client = peer;
  for (std::size_t i = head.fields.size(); i-- > 0;) {
    if (!equals_ignoring_case(head.fields[i].name, "X-Forwarded-For")) continue;
    for (std::string_view hops = head.fields[i].value; !hops.empty();) {
      const std::size_t start = hops.rfind(',') + 1;
      const auto hop = parse_hop(trim(hops.substr(start)));
      if (!hop) return client;
      client = *hop;
      if (!trusts(client)) return client;
      hops = hops.substr(0, start == 0 ? 0 : start - 1);
    }
  }
  return client;
}

}  // namespace linnet::http
