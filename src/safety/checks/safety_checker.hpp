#pragma once

#include "accounts/accounts.hpp"
#include "links/model/link_query.hpp"
#include "safety/checks/dns.hpp"
#include "safety/checks/list_files.hpp"
#include "safety/checks/threats.hpp"
#include "safety/checks/verdict.hpp"
#include "safety/jobs/stem_survey.hpp"
#include "safety/limits/challenge.hpp"
#include "safety/limits/limiter.hpp"

namespace linnet {

/// What a SafetyChecker decides with. All of it must outlive the safety.
struct SafetyCheckerParts {
  const Accounts& accounts;
  const ListFiles& files;
  Limiter& limiter;
  const Challenges& challenges;
  ModerationStore& store;
  const StemSurvey& stems;
  /// Each of these three may be null.
  Dns* dns;
  ThreatChecker* threats;
  std::function<std::uint32_t(const IpAddress&)> network_of;
};

/// Holds new destinations against the lists and DNS, and an untrusted caller's also against the limits, their
/// reputation and the threat service. The cheap checks come first.
class SafetyChecker {
 public:
  SafetyChecker(SafetyCheckerParts parts, std::uint32_t challenge_percent, const Clock& clock,
                Metrics& metrics);

  /// Answers each check in order, or refuses them all.
  Future<Result<Verdicts>> check(Act act, Caller caller, Origin origin, std::vector<SafetyCheck> checks);
  /// Checks the new destinations of something that is there already.
  Future<Result<Verdict>> check_edit(Caller caller, std::vector<std::string> destinations);
  /// Hears of a link whose state has just been set. With a reason, it joins the moderation queue.
  Future<Done> note(Link link, std::string reason);

  /// With the lists as they stand now.
  [[nodiscard]] BlockTest block_test() const;
  [[nodiscard]] BlockLists block_lists() const;
  /// For each link in order: not_scanned, pending, clean, unsafe or failed. They must outlive the answer.
  Future<std::vector<std::string_view>> scan_statuses(std::span<const Link* const> links);

  [[nodiscard]] std::string_view first_scan_status() const {
    return parts_.threats == nullptr ? "not_scanned" : "pending";
  }

  [[nodiscard]] const Challenges& challenges() const { return parts_.challenges; }

 private:
  struct Case {
    SafetyCheck asked;
    Result<Verdict> verdict;
  };
  using Cases = std::vector<Case>;
  using Limits = std::vector<std::pair<LimitName, std::string>>;

  [[nodiscard]] HostLists::Match match(std::string_view destination) const;
  void check_lists(Cases& cases, const Caller& caller) const;
  Future<Result<>> check_proof(const Origin& origin, std::size_t count);
  [[nodiscard]] Limits limits_of(Act act, const Caller& caller, const Origin& origin) const;
  Future<Done> charge_caller(Cases& cases, Limits limits);
  Future<Done> charge_targets(Cases& cases, WorkspaceId workspace);
  Future<Done> check_dns(Cases& cases) const;
  Future<Done> check_reputation(Cases& cases);
  Future<Done> check_threats(Cases& cases) const;

  SafetyCheckerParts parts_;
  std::uint32_t challenge_percent_;
  const Clock& clock_;
  Meter& blocked_;
  Meter& quarantined_;
};

}  // namespace linnet
