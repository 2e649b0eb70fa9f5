#pragma once

// The settings of an HTTP server.

#include <chrono>

#include "http/trusted_proxies.hpp"

namespace linnet::http {

/// Where the TLS certificates are. Any of the paths may be empty.
struct CertificateFiles {
  /// The default certificate, for any host that has none in `folder`. If `key` is empty, this file holds the
  /// private key too.
  std::string chain;
  std::string key;
  std::string folder;
};

struct ServerOptions {
  std::size_t threads = 1;
  /// Pins each thread to a core, but only if there are exactly as many threads as cores.
  bool pins_threads = true;
  TrustedProxies proxies;
  /// Batches socket I/O through io_uring, where the kernel allows it.
  bool uses_io_uring = true;
  /// The time for a whole request head to arrive, from its first byte or from the start of the connection.
  std::chrono::milliseconds head_timeout{10'000};
  /// The time allowed between requests. It is longer than the 60 s of common load balancers, so that they
  /// close first.
  std::chrono::milliseconds idle_timeout{75'000};
  /// The time that a body, sent or received, may go without progress.
  std::chrono::milliseconds stall_timeout{30'000};
  /// The time that requests in flight get when the server stops.
  std::chrono::milliseconds drain_timeout{10'000};
};

}  // namespace linnet::http
