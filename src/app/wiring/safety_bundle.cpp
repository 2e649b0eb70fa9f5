#include "app/wiring/safety_bundle.hpp"

#include <algorithm>

#include "backends/google/threat_sources.hpp"

namespace linnet {
namespace {

SipKey limiter_key(const Backends& backends) {
  SipKey key{};
  std::ranges::copy(backends.secret_for("limits").substr(0, key.size()), key.begin());
  return key;
}

std::unique_ptr<ThreatChecker> make_checker(const ScanOptions& options, const Log& log, Metrics& metrics) {
  if (options.service == ThreatService::none) return nullptr;
  return std::make_unique<ThreatChecker>(
      options.service == ThreatService::web_risk ? google::web_risk(options) : google::safe_browsing(options),
      log, metrics);
}

}  // namespace

SafetyBundle::SafetyBundle(const Foundation& on, const SafetyFiles& files)
    : limiter(on.settings.safety.limits, limiter_key(on.backends), on.backends.shared_cache.get(),
              on.metrics),
      challenges(on.backends.secret_for("challenges"), limiter),
      dns(on.settings.dns_servers, on.log, on.metrics),
      stems(on.links(), on.links(), on.links(), on.moderation(), on.clock, on.log),
      threats(make_checker(on.settings.safety.scan, on.log, on.metrics)),
      checker({on.accounts, *files.lists, limiter, challenges, on.moderation(), stems,
               on.settings.safety.checks_dns && !on.settings.links.targets.allow_private ? &dns : nullptr,
               threats.get(), std::bind_front(&Countries::network_of, &files.networks)},
              on.settings.safety.limits.challenge_percent, on.clock, on.metrics) {}

}  // namespace linnet
