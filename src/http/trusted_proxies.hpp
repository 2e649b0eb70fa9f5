#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/system/ip_address.hpp"
#include "http/request_head.hpp"

namespace linnet::http {

/// The proxies that are believed when they name a request's client. Any thread may use the list, once it is
/// set up.
class TrustedProxies {
 public:
  /// Each item is an address, a CIDR range, "loopback", "private" or "cloudflare".
  static Result<TrustedProxies> parse(const std::vector<std::string>& items);

  /// Limits `trusts_fully` to loopback. For the default list, which no operator chose: in a container, any
  /// client may seem to be on a private network.
  void doubt_all_but_loopback() { is_configured_ = false; }
  /// Sets this server's host name. A Cloudflare Worker can claim any client address, so only a Worker in that
  /// host's own zone is believed.
  void set_own_host(std::string host) { own_host_ = std::move(host); }

  /// Whether the peer may name the client.
  [[nodiscard]] bool trusts(const IpAddress& peer) const { return hop_at(peer) != Hop::stranger; }
  /// Whether a peer that is trusted may also name the host, the scheme and the request's id.
  [[nodiscard]] bool trusts_fully(const IpAddress& peer) const {
    return is_configured_ || peer.is_loopback();
  }

  /// Who a request that came from a trusted `peer` is for. The hops are those of X-Forwarded-For, or else
  /// X-Real-IP, or else Forwarded. The client is the first from the right that is not trusted, the one before
  /// Cloudflare, or the leftmost. An item that is no address ends the walk.
  [[nodiscard]] Remote client_behind(const IpAddress& peer, const RequestHead& head) const;

 private:
  enum class Hop : std::uint8_t { stranger, proxy, cloudflare };
  class Walk;

  [[nodiscard]] Hop hop_at(const IpAddress& address) const;
  [[nodiscard]] bool is_strangers_worker(const IpAddress& hop, const RequestHead& head) const;

  std::vector<IpRange> ranges_;
  std::vector<IpRange> cloudflare_;
  std::string own_host_;
  bool is_configured_ = true;
};

}  // namespace linnet::http
