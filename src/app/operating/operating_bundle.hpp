#pragma once

#include "app/data/daily_backups.hpp"
#include "app/operating/peer_watch.hpp"
#include "app/wiring/account_bundle.hpp"
#include "app/wiring/click_bundle.hpp"
#include "app/wiring/listeners.hpp"
#include "certificates/issuer.hpp"
#include "usecases/operating/check_server.hpp"

namespace linnet {

/// What keeps a server running with nobody at hand: certificates, backups, and the checks of it all.
struct OperatingBundle {
  /// The listeners need only be there for this call, but their certificates and the book must outlive the
  /// bundle.
  OperatingBundle(const Foundation& on, const Listeners& listeners, CertificateBook& book,
                  const AdminKey& admin_key, SafetyBundle& safety, ClickBundle& clicks,
                  AccountBundle& accounts);
  ~OperatingBundle() { probe.stop(); }

  HostProbe probe;
  /// Each of these three is null where the settings do not call for it.
  std::unique_ptr<Issuer> issuer;
  std::unique_ptr<DailyBackups> backups;
  std::unique_ptr<PeerWatch> peers;
  HostStatuses statuses;
  Doctor doctor;
  CheckServer check;

  std::optional<Periodic> following;
  std::optional<Periodic> issuing;
};

}  // namespace linnet
