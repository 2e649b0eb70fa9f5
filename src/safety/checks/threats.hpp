#pragma once

#include <mutex>
#include <span>

#include "base/async/breaker.hpp"
#include "base/async/thread_pool.hpp"
#include "base/system/clock.hpp"
#include "links/model/link.hpp"
#include "safety/safety_options.hpp"
#include "safety/store/moderation_store.hpp"

namespace linnet {

struct Finding {
  ScanResult verdict = ScanResult::clean;
  /// As the service names it. Empty unless it is unsafe.
  std::string threat;
  /// Until when the service vouches for an unsafe verdict.
  SteadyTime holds_until;
};

/// A service that knows harmful URLs. It blocks until the deadline at most, and answers each URL in order. If
/// it answers, but the URLs are too many for the time, the error is `too_large`. Any thread may call it.
using ThreatSource = std::function<Result<std::vector<Finding>>(
    std::span<const std::string> urls, std::chrono::steady_clock::time_point deadline)>;

/// Where Google explains the service's warnings, which each of them must link to.
constexpr std::string_view advisory_url(ThreatService service) {
  return service == ThreatService::web_risk ? "https://cloud.google.com/web-risk/docs/advisory"
                                            : "https://developers.google.com/safe-browsing/v4/advisory";
}

/// Changes with any of its destinations.
std::uint64_t fingerprint_of(const Link& link);

/// Asks a ThreatSource on threads of its own, and leaves it alone for longer and longer while it fails. Any
/// thread may call.
class ThreatChecker {
 public:
  ThreatChecker(ThreatSource source, const Log& log, Metrics& metrics);

  /// Answers each link's destinations with the worst of their findings.
  Future<Result<std::vector<Finding>>> check(std::vector<std::vector<std::string>> links,
                                             Milliseconds patience);

 private:
  Result<std::vector<Finding>> ask(std::span<const std::string> urls, SteadyTime deadline);

  ThreatSource source_;
  Breaker breaker_;
  std::mutex mutex_;
  Seconds rest_{0};
  SteadyTime resting_until_;
  ThreadPool threads_{"threats", 4};
};

}  // namespace linnet
