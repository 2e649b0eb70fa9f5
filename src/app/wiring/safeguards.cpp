#include "app/wiring/safeguards.hpp"

#include "backends/cdn/purges.hpp"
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

Result<SafetyFiles> SafetyFiles::open(const SafetyOptions& options, const Log& log) {
  auto lists = ListFiles::open(options, log);
  if (!lists) return lists.error();
  Result<Countries> networks = options.limits.network_database.empty()
                                   ? Countries()
                                   : Countries::open(options.limits.network_database);
  if (!networks) return networks.error();
  return SafetyFiles{std::move(*lists), std::move(*networks)};
}

Safeguards::Safeguards(const Settings& settings, const SafetyFiles& files, const Backends& backends,
                       const Accounts& accounts, const Clock& clock, const Log& log, Metrics& metrics)
    : limiter(settings.safety.limits, limiter_key(backends), backends.shared_cache.get(), metrics),
      challenges(backends.secret_for("challenges"), limiter),
      dns(settings.dns_servers, log, metrics),
      stems(*backends.stores.links, *backends.stores.links, *backends.stores.links,
            *backends.stores.moderation, clock, log),
      threats(make_checker(settings.safety.scan, log, metrics)),
      safety({accounts, *files.lists, limiter, challenges, *backends.stores.moderation, stems,
              settings.safety.checks_dns && !settings.links.targets.allow_private ? &dns : nullptr,
              threats.get(), std::bind_front(&Countries::network_of, &files.networks)},
             settings.safety.limits.challenge_percent, clock, metrics) {}

SafetyJobs::SafetyJobs(const SafetyOptions& options, Safeguards& safeguards, const Backends& backends,
                       const Accounts& accounts, LinkService& links, const WebUrl& base, const Clock& clock,
                       const Log& log, Metrics& metrics)
    : bans_(accounts, *backends.stores.moderation, links) {
  const auto repeat = [&](const std::string& name, const Periodic::Work& step) {
    timers_.emplace_back(name, Milliseconds(500), Periodic::only_while(backends.leadership(), step));
  };
  // Most stores are done before they serve. A large one goes on meanwhile, since redirects need not wait.
  const SteadyTime deadline = std::chrono::steady_clock::now() + Seconds(1);
  while (safeguards.stems.step().wait().value_or(false) && std::chrono::steady_clock::now() < deadline) {
  }
  if (!safeguards.stems.is_over())
    timers_.emplace_back("stems", Milliseconds(500), std::bind_front(&StemSurvey::step, &safeguards.stems));

  repeat("bans", std::bind_front(&Bans::sweep, &bans_));
  ModerationStore& store = *backends.stores.moderation;
  if (safeguards.threats) {
    Scanner& scanner = scanner_.emplace(*safeguards.threats, store, *backends.stores.links,
                                        *backends.stores.links, links, options.scan.rescan_after, metrics);
    std::ignore = scanner.start().wait();
    repeat("scanner", std::bind_front(&Scanner::step, &scanner));
  }
  if (options.cdn.kind != CdnKind::none) {
    Purger& purger = purger_.emplace(cdn::caches_of(options.cdn), base, accounts, store,
                                     *backends.stores.links, clock, log, metrics);
    std::ignore = purger.start().wait();
    repeat("purger", std::bind_front(&Purger::step, &purger));
  }
}

}  // namespace linnet
