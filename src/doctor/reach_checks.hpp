// The doctor's checks of the way from a visitor to the server.
#pragma once

#include "certificates/host_status.hpp"
#include "doctor/finding.hpp"

namespace linnet {

/// How the server is meant to be reached.
struct SiteFacts {
  WebUrl base;
  /// If not, `base` is the listening address.
  bool is_base_set = false;
  /// Whether it listens on every address, as it does in a container.
  bool listens_everywhere = false;
};

/// What came of sending a probe through the base URL.
struct BaseTrial {
  /// Blocks.
  static BaseTrial make(const HostProbe& probe);

  Result<std::vector<IpAddress>> addresses;
  Echo echo;
  /// Why this machine does not trust the certificate there. Empty if it does.
  std::string distrust;
};

/// `call` is how the server saw the request for these checks, and `host` is the base URL's.
Finding check_base_url(const SiteFacts& site, const BaseTrial& trial, const Echo& call,
                       const HostStatus& host);
/// `sole_address` is one that all the latest visitors had.
Finding check_proxy(const SiteFacts& site, const BaseTrial& trial, const Echo& call,
                    const std::optional<IpAddress>& sole_address);

}  // namespace linnet
