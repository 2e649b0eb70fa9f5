#include "doctor/host_checks.hpp"

#include <set>

#include "base/text/time_text.hpp"
#include "certificates/certificate_book.hpp"

namespace linnet {
namespace {

using HostVerdict = Finding::State;

/// Nothing if all is well.
std::optional<Finding> judge_certificate(const HostStatus& host, bool is_base) {
  using State = CertificateStatus::State;
  const CertificateStatus& certificate = host.certificate;
  const bool is_in_use = certificate.state == State::valid;
  if (certificate.state == State::external || certificate.state == State::off) return std::nullopt;
  if (is_in_use && !certificate.is_overdue && certificate.error.empty()) return std::nullopt;
  const bool is_fault = certificate.is_overdue || certificate.state == State::failed ||
                        (is_base && certificate.state == State::missing);
  std::string message = fmt::format("{}: {}", host.host, certificate.message);
  if (is_in_use && certificate.is_overdue) message += " It should have been renewed by now.";
  if (!certificate.error.empty()) message += ' ' + certificate.error;
  if (certificate.next_try_at != Instant::min())
    message += fmt::format(" The next try is at {}.", format_rfc3339(certificate.next_try_at));
  return Finding{is_fault ? HostVerdict::fault : HostVerdict::warning, std::move(message)};
}

}  // namespace

HostSurvey HostSurvey::make(HostStatuses& statuses, const Directory& directory, const CertificateBook& book) {
  constexpr std::size_t most_hosts = 50;
  std::vector<const Domain*> domains = directory.custom_domains();
  std::ranges::sort(domains, std::greater(), &Domain::created_at);
  const std::string& base_host = book.base_host();
  std::vector<std::string> hosts = book.failing_hosts();
  const auto add = [&](const std::string& host) {
    hosts.push_back(host);
    if (book.find("www." + host)->record.has_certificate()) hosts.push_back("www." + host);
  };
  add(base_host);
  for (const Domain* const domain : domains) add(domain->host);
  std::set<std::string> seen{base_host};
  std::erase_if(hosts, [&](const std::string& host) { return !seen.insert(host).second; });

  const SteadyTime end = std::chrono::steady_clock::now() + Seconds(20);
  const auto look_at = [&](const std::string& host) {
    std::ignore = statuses.look_again(host, false);
    return statuses.of(host);
  };
  HostSurvey survey{.base = look_at(base_host), .total = hosts.size()};
  for (const std::string& host : hosts) {
    if (survey.others.size() == most_hosts || std::chrono::steady_clock::now() > end) break;
    survey.others.push_back(look_at(host));
  }
  return survey;
}

Findings check_domains(const HostSurvey& survey) {
  if (survey.total == 0) return {finding(HostVerdict::skipped, "There are no custom domains.")};
  Findings findings;
  for (const HostStatus& host : survey.others) {
    if (!host.dns.cause.empty()) findings.push_back({HostVerdict::warning, host.dns_message});
  }
  if (const std::size_t good = survey.others.size() - findings.size(); good > 0)
    findings.push_back(
        finding(HostVerdict::ok, "Custom domains that point here: {} of {}.", good, survey.others.size()));
  if (survey.others.size() < survey.total)
    findings.push_back(finding(HostVerdict::skipped,
                               "Domains that were not looked at: {}. Use \"linnet domain status HOST\".",
                               survey.total - survey.others.size()));
  return findings;
}

Findings check_certificates(const HostSurvey& survey) {
  const CertificateStatus& of_base = survey.base.certificate;
  const bool is_ours = of_base.state == CertificateStatus::State::valid;
  Findings findings{judge_certificate(survey.base, true)
                        .value_or(is_ours
                                      ? finding(HostVerdict::ok, "{}: {}", survey.base.host, of_base.message)
                                      : Finding{HostVerdict::skipped, of_base.message})};
  for (const HostStatus& host : survey.others) {
    // The check of domains has told of those.
    if (host.dns.leads_away()) continue;
    if (std::optional<Finding> found = judge_certificate(host, false)) findings.push_back(std::move(*found));
  }
  return findings;
}

}  // namespace linnet
