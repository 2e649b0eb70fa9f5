#include "app/operating/operating_bundle.hpp"

namespace linnet {
namespace {

constexpr const char* user_agent = "Linnet/" LINNET_VERSION;

std::uint16_t port_of(const http::Binding& binding) { return binding.listener.endpoint().port; }

HostProbe::Site site_to_probe(const Foundation& on, const Listeners& listeners) {
  HostProbe::Site site{.base = on.base_url.url(),
                       .plain_port = port_of(listeners.of_site.front()),
                       .secret = on.backends.secret_for("probes")};
  if (listeners.certificates) site.secure_port = port_of(listeners.of_site.back());
  return site;
}

std::unique_ptr<Issuer> make_issuer(const Foundation& on, const Listeners& listeners, CertificateBook& book,
                                    const HostProbe& probe) {
  // A write from another region holds up everybody else's.
  if (!on.settings.acme.is_on || on.kind.place == NodeKind::Place::other_region) return nullptr;
  return std::make_unique<Issuer>(
      Issuer::Parts{book, on.accounts, probe, *listeners.certificates, on.clock, on.log}, on.settings.acme,
      user_agent, on.kind.has_peers(), on.metrics);
}

std::unique_ptr<DailyBackups> make_backups(const Foundation& on) {
  constexpr std::size_t id_bytes = 4;
  if (on.settings.backups.folder.empty()) return nullptr;
  if (on.kind.has_peers()) {
    on.log.info(
        "backup.dir is passed over, since the data is in PostgreSQL. Back that up with its own tools.");
    return nullptr;
  }
  return std::make_unique<DailyBackups>(on.settings.backups, on.settings.data_directory,
                                        to_hex(on.backends.secret_for("backups").substr(0, id_bytes)),
                                        on.clock, on.log, on.metrics);
}

std::optional<Instant> time_at_authority(const AcmeOptions& options, const HostProbe& probe) {
  if (!options.is_on) return std::nullopt;
  const SteadyTime end = std::chrono::steady_clock::now() + Seconds(3);
  acme::Client client(options, user_agent,
                      [&] { return probe.is_stopping() || std::chrono::steady_clock::now() > end; });
  std::ignore = client.read_directory();
  return client.time_of_day();
}

}  // namespace

OperatingBundle::OperatingBundle(const Foundation& on, const Listeners& listeners, CertificateBook& book,
                                 const AdminKey& admin_key, SafetyBundle& safety, ClickBundle& clicks,
                                 AccountBundle& accounts)
    : probe(site_to_probe(on, listeners), safety.dns),
      issuer(make_issuer(on, listeners, book, probe)),
      backups(make_backups(on)),
      peers(on.kind.has_peers()
                ? std::make_unique<PeerWatch>(on, admin_key, port_of(listeners.of_site.front()))
                : nullptr),
      statuses({probe, book, issuer.get(), listeners.certificates.get(), on.clock},
               {.is_https = on.base_url.url().scheme == "https",
                .has_acme = on.settings.acme.is_on,
                .has_peers = on.kind.has_peers()}),
      doctor({.site = {on.base_url.url(), on.settings.base_url.has_value(),
                       on.settings.listen.address.is_unspecified()},
              .data_directory = on.settings.data_directory,
              .store_file = path_in(on.settings.data_directory, links_file),
              .probe = probe,
              .statuses = statuses,
              .book = book,
              .accounts = on.accounts,
              .clock = on.clock,
              .sole_address = std::bind_front(&ClickPipeline::sole_address, &clicks.pipeline),
              .backups = [this] { return backups ? backups->state() : BackupState(); },
              .roster = peers ? std::bind_front(&PeerWatch::roster, peers.get())
                              : std::function<Result<Roster>()>(),
              .authority_time = std::bind_front(time_at_authority, on.settings.acme, std::cref(probe))}),
      check(accounts.domains, statuses, doctor) {
  if (on.settings.acme.is_on && on.kind.has_peers()) {
    following.emplace("certificate-news", Seconds(1), [&book] {
      std::ignore = book.catch_up_here();
      return ready<Result<bool>>(false);
    });
  }
  if (issuer)
    issuing.emplace("issuer", Milliseconds(500), [this] { return ready<Result<bool>>(issuer->step()); });
}

}  // namespace linnet
