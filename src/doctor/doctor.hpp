#pragma once

#include <functional>

#include "accounts/accounts.hpp"
#include "certificates/host_status.hpp"
#include "doctor/machine_checks.hpp"
#include "doctor/node_checks.hpp"
#include "doctor/reach_checks.hpp"

namespace linnet {

/// Looks for what is wrong with the way that a server is set up. Any thread that may block may call.
class Doctor {
 public:
  /// What it looks at. All of it must outlive the doctor.
  struct Parts {
    SiteFacts site;
    std::string data_directory;
    /// Of the embedded store.
    std::string store_file;
    const HostProbe& probe;
    HostStatuses& statuses;
    const CertificateBook& book;
    const Accounts& accounts;
    const Clock& clock;
    /// One that all the latest visitors had.
    std::function<std::optional<IpAddress>()> sole_address;
    std::function<BackupState()> backups;
    /// Null for a node that is on its own.
    std::function<Result<Roster>()> roster;
    /// The time of day at the ACME authority, if there is one and it answers.
    std::function<std::optional<Instant>()> authority_time;
  };

  /// What the request for the checks shows.
  struct Call {
    Echo echo;
    /// How far the server's clock is ahead of the caller's, if they gave theirs.
    std::optional<Milliseconds> clock_lead;
  };

  explicit Doctor(Parts parts) : parts_(std::move(parts)) {}

  /// It takes under a minute, even if nothing answers.
  [[nodiscard]] Findings examine(const Call& call) const;

 private:
  Parts parts_;
};

}  // namespace linnet
