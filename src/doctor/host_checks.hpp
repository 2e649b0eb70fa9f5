// The doctor's checks of domains and their certificates.
#pragma once

#include "accounts/directory.hpp"
#include "certificates/host_status.hpp"
#include "doctor/finding.hpp"

namespace linnet {

/// The hosts that the doctor had time for.
struct HostSurvey {
  /// Blocks for up to about half a minute. It takes the hosts whose orders fail first, and then the newest
  /// domains, each with its "www." if that has a certificate.
  static HostSurvey make(HostStatuses& statuses, const Directory& directory, const CertificateBook& book);

  HostStatus base;
  std::vector<HostStatus> others;
  /// How many there are in all, beside the base URL's.
  std::size_t total = 0;
};

Findings check_domains(const HostSurvey& survey);
Findings check_certificates(const HostSurvey& survey);

}  // namespace linnet
