#include "http/trusted_proxies.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "base/text/unicode.hpp"

namespace linnet::http {
namespace {

/// Cloudflare's addresses, as published at https://www.cloudflare.com/ips/.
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

/// The "for" value in one element of a Forwarded header (RFC 7239), such as:
/// for="[2001:db8::1]:4711";proto=https
std::string_view node_in(std::string_view element) {
  for (const std::string_view pair : split(element, ';')) {
    auto [name, value] = cut(trim(pair), '=');
    if (!equals_ignoring_case(name, "for")) continue;
    return value.size() > 1 && value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
  }
  return {};
}

}  // namespace

Result<TrustedProxies> TrustedProxies::parse(const std::vector<std::string>& items) {
  TrustedProxies proxies;
  for (const std::string& item : items) {
    for (const std::string_view text : expand(item)) {
      const auto range = IpRange::parse(text);
      if (!range)
        return invalid("{} is not an address, a CIDR range, loopback, private or cloudflare.", quote(item));
      (item == "cloudflare" ? proxies.cloudflare_ : proxies.ranges_).push_back(*range);
    }
  }
  return proxies;
}

TrustedProxies::Hop TrustedProxies::hop_at(const IpAddress& address) const {
  const auto has_it = [&](const IpRange& range) { return range.contains(address); };
  if (std::ranges::any_of(ranges_, has_it)) return Hop::proxy;
  return std::ranges::any_of(cloudflare_, has_it) ? Hop::cloudflare : Hop::stranger;
}

/// Whether a request comes from somebody else's Cloudflare Worker. Cloudflare adds CF-Worker, with the zone's
/// name, to every request that a Worker makes, and sends those between its zones from one fixed address.
bool TrustedProxies::is_strangers_worker(const IpAddress& hop, const RequestHead& head) const {
  static const std::optional<IpAddress> of_other_zones = IpAddress::parse("2a06:98c0:3600::103");
  return hop == of_other_zones || std::ranges::any_of(head.fields, [&](const Field& field) {
           return equals_ignoring_case(field.name, "CF-Worker") && !is_under(own_host_, field.value);
         });
}

/// Walks a request's hops from the peer towards the client, for as long as each is believed about the one
/// before it.
class TrustedProxies::Walk {
 public:
  Walk(const TrustedProxies& proxies, const IpAddress& peer, const RequestHead& head)
      : proxies_(proxies), head_(head), client_{peer} {}

  [[nodiscard]] const Remote& client() const { return client_; }

  /// Walks the hops in the headers called `name`, from the right. Returns false if there is no such header.
  template <class AddressIn>
  [[gnu::always_inline]] bool follow(std::string_view name, const AddressIn& address_in) {
    bool has_field = false;
    for (std::size_t i = head_.fields.size(); i-- > 0;) {
      const Field& field = head_.fields[i];
      if (!equals_ignoring_case(field.name, name)) continue;
      has_field = true;
      for (std::string_view hops = field.value; !hops.empty();) {
        const std::size_t start = hops.rfind(',') + 1;
        if (!step_to(address_in(trim(hops.substr(start))))) return true;
        hops = hops.substr(0, start == 0 ? 0 : start - 1);
      }
    }
    return has_field;
  }

 private:
  /// Moves on to the hop that `text` names, if the current hop is believed. Returns false if the walk has
  /// ended.
  bool step_to(std::string_view text) {
    const Hop hop = proxies_.hop_at(client_.address);
    if (hop == Hop::stranger) return false;
    if (hop == Hop::cloudflare && proxies_.is_strangers_worker(client_.address, head_)) return false;
    const std::optional<IpAddress> address = parse_hop(text);
    if (!address) return false;
    client_ = {*address, true};
    return hop != Hop::cloudflare;
  }

  const TrustedProxies& proxies_;
  const RequestHead& head_;
  Remote client_;
};

Remote TrustedProxies::client_behind(const IpAddress& peer, const RequestHead& head) const {
  Walk walk(*this, peer, head);
  if (!walk.follow("X-Forwarded-For", std::identity()) && !walk.follow("X-Real-IP", std::identity()))
    walk.follow("Forwarded", node_in);
  return walk.client();
}

}  // namespace linnet::http
