#pragma once

// Checking links' destinations with a threat service, such as Google's Safe Browsing.

#include <mutex>
#include <span>

#include "base/async/breaker.hpp"
#include "base/async/future.hpp"
#include "base/async/thread_pool.hpp"
#include "base/system/clock.hpp"
#include "links/model/link.hpp"
#include "safety/checks/scan.hpp"
#include "safety/safety_options.hpp"

namespace linnet {

/// What a threat service says of a URL.
struct ThreatFinding {
  ScanResult verdict = ScanResult::clean;
  /// The service's name for the threat. Empty unless the verdict is unsafe.
  std::string threat;
  /// Until when the service vouches for an unsafe verdict.
  SteadyTime holds_until;
};

/// The client of a threat service. It returns a finding for each URL, in order, and blocks until about the
/// deadline at most. If the service works, but the URLs are too many for the time, the error is `too_large`.
/// Any thread may call it.
using ThreatSource = std::function<Result<std::vector<ThreatFinding>>(
    std::span<const std::string> urls, std::chrono::steady_clock::time_point deadline)>;

/// The page where Google explains the service's warnings. Every warning that Linnet shows must link to it.
constexpr std::string_view advisory_url(ThreatService service) {
  return service == ThreatService::web_risk ? "https://cloud.google.com/web-risk/docs/advisory"
                                            : "https://developers.google.com/safe-browsing/v4/advisory";
}

/// A hash of a link's destinations, which shows whether they have changed since a scan.
std::uint64_t fingerprint_of(const Link& link);

/// Asks a ThreatSource on threads of its own, and backs off exponentially while the service fails. Any thread
/// may call.
class ThreatChecker {
 public:
  ThreatChecker(ThreatSource source, const Log& log, Metrics& metrics);

  /// Takes each link's destinations, and returns the worst finding for each link.
  Future<Result<std::vector<ThreatFinding>>> check(std::vector<std::vector<std::string>> links,
                                                   Milliseconds patience);

 private:
  Result<std::vector<ThreatFinding>> ask(std::span<const std::string> urls, SteadyTime deadline);

  ThreatSource source_;
  Breaker breaker_;
  std::mutex mutex_;
  Seconds rest_{0};
  SteadyTime resting_until_;
  ThreadPool threads_{"threats", 4};
};

}  // namespace linnet
