#pragma once

#include "app/wiring/backends.hpp"
#include "clicks/enrich/countries.hpp"
#include "safety/checks/safety_checker.hpp"
#include "safety/jobs/bans.hpp"
#include "safety/jobs/purger.hpp"
#include "safety/jobs/scanner.hpp"

namespace linnet {

/// The files that the safeguards read, opened.
struct SafetyFiles {
  static Result<SafetyFiles> open(const SafetyOptions& options, const Log& log);

  std::unique_ptr<ListFiles> lists;
  Countries networks;
};

/// What stands between callers and the links, wired. All that it is given must outlive it.
struct Safeguards {
  Safeguards(const Settings& settings, const SafetyFiles& files, const Backends& backends,
             const Accounts& accounts, const Clock& clock, const Log& log, Metrics& metrics);

  Limiter limiter;
  Challenges challenges;
  Dns dns;
  StemSurvey stems;
  /// Null if there is no threat service.
  std::unique_ptr<ThreatChecker> threats;
  SafetyChecker safety;
};

/// The jobs for safety, which run for as long as this lives. All but the survey of stems are the leader's.
class SafetyJobs {
 public:
  SafetyJobs(const SafetyOptions& options, Safeguards& safeguards, const Backends& backends,
             const Accounts& accounts, LinkService& links, const WebUrl& base, const Clock& clock,
             const Log& log, Metrics& metrics);

  Bans& bans() { return bans_; }

 private:
  Bans bans_;
  std::optional<Scanner> scanner_;
  std::optional<Purger> purger_;
  std::deque<Periodic> timers_;
};

}  // namespace linnet
