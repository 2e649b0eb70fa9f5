#pragma once

#include "app/settings/settings.hpp"
#include "http/server.hpp"
#include "http/tls/certificates.hpp"

namespace linnet {

/// The sockets that a node listens on.
struct Listeners {
  /// Null without TLS.
  std::unique_ptr<http::Certificates> certificates;
  /// The plain one comes first.
  std::vector<http::Binding> of_site;
  std::vector<http::Binding> of_metrics;
};

Result<Listeners> open_listeners(const Settings& settings, const Log& log, Metrics& metrics);

}  // namespace linnet
