#pragma once

#include <string>
#include <vector>

#include "base/ip_address.hpp"
#include "base/result.hpp"
#include "http/request_head.hpp"

namespace linnet::http {

/// The peers whose X-Forwarded-For is believed. Any thread may use it.
class TrustedProxies {
 public:
  /// Each item is an address, a CIDR range, "loopback", "private" or "cloudflare".
  static Result<TrustedProxies> parse(const std::vector<std::string>& items);

  [[nodiscard]] bool trusts(const IpAddress& address) const;

  /// Who a request that came from a trusted `peer` is for: the first address from the right that is not
  /// trusted, or else the leftmost. An item that is no address ends the walk.
  [[nodiscard]] IpAddress client_behind(const IpAddress& peer, const RequestHead& head) const;

 private:
  std::vector<IpRange> ranges_;
};

}  // namespace linnet::http
