// The doctor's checks of domains and their certificates.
#pragma once

#include "accounts/directory.hpp"
#include "certificates/host_status.hpp"
#include "doctor/finding.hpp"

namespace linnet {

/// The hosts that the doctor had time for.
struct HostSurvey {
  /// Blocks for up to about half a minute. It takes the `failing` hosts first, and then the newest domains.
  static HostSurvey make(HostStatuses& statuses, const std::string& base_host, const Directory& directory,
                         std::vector<std::string> failing);

  HostStatus base;
  std::vector<HostStatus> others;
  /// How many there are in all, beside the base URL's.
  std::size_t total = 0;
};

Findings check_domains(const HostSurvey& survey);
Findings check_certificates(const HostSurvey& survey);

}  // namespace linnet
