#pragma once

#include <chrono>

#include "http/trusted_proxies.hpp"

namespace linnet::http {

/// Where the certificates are. Each may be empty.
struct CertificateFiles {
  /// For any name that has none of its own. With no `key`, it has its key too.
  std::string chain;
  std::string key;
  std::string folder;
};

struct ServerOptions {
  std::size_t threads = 1;
  /// Only where there is just one for each core.
  bool pins_threads = true;
  TrustedProxies proxies;
  /// Where the kernel allows it.
  bool uses_io_uring = true;
  /// For a whole head, from its first byte or from the start of the connection.
  std::chrono::milliseconds head_timeout{10'000};
  /// Between requests. It is longer than the 60 s of common load balancers, so that they close first.
  std::chrono::milliseconds idle_timeout{75'000};
  /// For any progress in a body, sent or received.
  std::chrono::milliseconds stall_timeout{30'000};
  /// For requests in flight when the server stops.
  std::chrono::milliseconds drain_timeout{10'000};
};

}  // namespace linnet::http
