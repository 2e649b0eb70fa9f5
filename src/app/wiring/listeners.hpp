#pragma once

#include "app/settings/settings.hpp"
#include "certificates/certificate_book.hpp"
#include "http/server.hpp"
#include "http/tls/certificates.hpp"

namespace linnet {

/// The sockets that a node listens on.
struct Listeners {
  static Result<Listeners> open(const Settings& settings);
  /// Must be called before they serve. It blocks while it reads the book.
  Result<> load_certificates(const Settings& settings, std::shared_ptr<CertificateBook> book, const Log& log,
                             Metrics& metrics);

  /// Null without TLS.
  std::unique_ptr<http::Certificates> certificates;
  /// The plain one comes first.
  std::vector<http::Binding> of_site;
  std::vector<http::Binding> of_metrics;
};

}  // namespace linnet
