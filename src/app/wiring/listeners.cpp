#include "app/wiring/listeners.hpp"

namespace linnet {

Result<Listeners> open_listeners(const Settings& settings, const Log& log, Metrics& metrics) {
  Listeners listeners;
  TRY_ASSIGN(auto plain, http::Listener::open(settings.listen));
  listeners.of_site.push_back({std::move(plain)});
  if (settings.tls_listen) {
    TRY_ASSIGN(auto certificates, http::Certificates::open(settings.certificates, log, metrics));
    listeners.certificates = std::move(certificates);
    TRY_ASSIGN(auto secure, http::Listener::open(*settings.tls_listen, "tls.listen"));
    listeners.of_site.push_back({std::move(secure), listeners.certificates.get()});
  }
  if (settings.metrics_listen) {
    TRY_ASSIGN(auto listener, http::Listener::open(*settings.metrics_listen, "metrics.listen"));
    listeners.of_metrics.push_back({std::move(listener)});
  }
  return listeners;
}

}  // namespace linnet
