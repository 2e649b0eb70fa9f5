#include "app/wiring/listeners.hpp"

namespace linnet {

Result<Listeners> Listeners::open(const Settings& settings) {
  Listeners listeners;
  TRY_ASSIGN(auto plain, http::Listener::open(settings.listen));
  listeners.of_site.push_back({std::move(plain)});
  if (settings.tls_listen) {
    TRY_ASSIGN(auto secure, http::Listener::open(*settings.tls_listen, "tls.listen"));
    listeners.of_site.push_back({std::move(secure)});
  }
  if (settings.metrics_listen) {
    TRY_ASSIGN(auto listener, http::Listener::open(*settings.metrics_listen, "metrics.listen"));
    listeners.of_metrics.push_back({std::move(listener)});
  }
  return listeners;
}

Result<> Listeners::load_certificates(const Settings& settings, std::shared_ptr<CertificateBook> book,
                                      const Log& log, Metrics& metrics) {
  if (!settings.tls_listen) return Done{};
  if (settings.acme.is_on) {
    if (!settings.acme.ca_file.empty()) TRY(read_text_file(settings.acme.ca_file));
    TRY(book->catch_up_here());
  }
  TRY_ASSIGN(certificates, http::Certificates::open(settings.certificates, log, metrics,
                                                    settings.acme.is_on ? std::move(book) : nullptr));
  of_site.back().certificates = certificates.get();
  return Done{};
}

}  // namespace linnet
