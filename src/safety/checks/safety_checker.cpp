#include "safety/checks/safety_checker.hpp"

#include <map>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "safety/checks/reputation.hpp"
#include "safety/store/moderation_store.hpp"

namespace linnet {
namespace {

std::uint64_t hash_of_host(std::string_view destination) { return quick_hash(digest(host_of(destination))); }

std::string id_text(auto id) { return std::to_string(static_cast<std::uint64_t>(id)); }

std::string_view doubt_about(std::string_view destination, const std::vector<std::uint64_t>& banned_hosts) {
  const std::string_view host = host_of(destination);
  if (std::ranges::count(banned_hosts, hash_of_host(destination)) > 0)
    return "A link to the same host was banned.";
  if (is_shortener(host)) return "It leads to another shortener.";
  return imitates_latin(host) ? "Its host has letters that pass for others." : "";
}

}  // namespace

SafetyChecker::SafetyChecker(SafetyCheckerParts parts, std::uint32_t challenge_percent, const Clock& clock,
                             Metrics& metrics)
    : parts_(std::move(parts)),
      challenge_percent_(challenge_percent),
      clock_(clock),
      blocked_(metrics.counter("linnet_links_refused_total",
                               "Creates and edits that a block list or the threat service refused.")),
      quarantined_(metrics.counter("linnet_links_quarantined_total",
                                   "Links that the server quarantined by itself.")) {}

Future<Result<Verdicts>> SafetyChecker::check(Act act, Caller caller, Origin origin,
                                              std::vector<SafetyCheck> checks) {
  const bool is_trusted = caller.is_trusted();
  const auto has_alias = [](const SafetyCheck& asked) { return !asked.alias.empty(); };
  if (!parts_.stems.is_over() && std::ranges::any_of(checks, has_alias))
    co_return unavailable(
        "The names of the stored links are still being checked after an upgrade. Until that is done, only "
        "generated codes can be created on this domain.");
  Cases cases;
  cases.reserve(checks.size());
  for (SafetyCheck& asked : checks) cases.push_back({std::move(asked)});
  check_lists(cases, caller);
  if (caller.id == anonymous_caller) {
    CO_TRY(co_await check_proof(origin, cases.size()));
  }
  if (!is_trusted && act != Act::edit && !origin.is_rehearsal)
    co_await charge_caller(cases, limits_of(act, caller, origin));
  if (!is_trusted && act != Act::import && !origin.is_rehearsal)
    co_await charge_targets(cases, caller.workspace);
  if (parts_.dns != nullptr && !origin.trusts_targets) co_await check_dns(cases);
  if (!is_trusted) co_await check_reputation(cases);
  if (!is_trusted && parts_.threats != nullptr && !origin.is_rehearsal) co_await check_threats(cases);

  Verdicts verdicts;
  verdicts.reserve(cases.size());
  for (Case& one : cases) {
    if (!one.verdict && one.verdict.error().code == ErrorCode::url_blocked) blocked_.add();
    verdicts.push_back(std::move(one.verdict));
  }
  co_return verdicts;
}

Future<Result<Verdict>> SafetyChecker::check_edit(Caller caller, std::vector<std::string> destinations) {
  if (destinations.empty()) co_return Verdict();
  std::vector<SafetyCheck> checks{{std::move(destinations)}};
  const auto checking = check(Act::edit, caller, Origin(), std::move(checks));
  CO_TRY_ASSIGN(Verdicts verdicts, co_await checking);
  co_return std::move(verdicts.front());
}

HostLists::Match SafetyChecker::match(std::string_view destination) const {
  return std::max(parts_.accounts.directory()->host_lists().match(destination),
                  parts_.files.content()->hosts.match(destination));
}

BlockTest SafetyChecker::block_test() const {
  auto directory = parts_.accounts.directory();
  auto files = parts_.files.content();
  if (directory->host_lists().empty() && files->hosts.empty()) return nullptr;
  return [directory = std::move(directory), files = std::move(files)](const Link& link) {
    return std::ranges::any_of(link.destinations(), [&](const std::string& destination) {
      return std::max(directory->host_lists().match(destination), files->hosts.match(destination)).blocks;
    });
  };
}

BlockLists SafetyChecker::block_lists() const {
  auto directory = parts_.accounts.directory();
  auto files = parts_.files.content();
  const std::uint64_t version = directory->host_lists().digest() + files->hosts.digest();
  return {.blocks_link = block_test(),
          .blocks_host = [directory = std::move(directory),
                          files = std::move(files)](std::string_view host) -> std::optional<bool> {
            if (directory->host_lists().looks_at_paths_of(host) || files->hosts.looks_at_paths_of(host))
              return std::nullopt;
            const std::string root = fmt::format("https://{}/", host);
            return std::max(directory->host_lists().match(root), files->hosts.match(root)).blocks;
          },
          .version = version};
}

void SafetyChecker::check_lists(Cases& cases, const Caller& caller) const {
  for (auto& [asked, verdict] : cases) {
    const std::string& alias = asked.alias;
    if (!alias.empty() && !caller.is_admin &&
        (parts_.files.content()->reserved_words.contains(fold_case(cut(alias, '/').before)) ||
         (caller.id == anonymous_caller && is_listed_brand(alias))))
      verdict = make_error(ErrorCode::reserved_alias,
                           "The alias {} is reserved. Choose another, or ask an admin.", quote(alias));
    for (const std::string& destination : asked.destinations) {
      if (match(destination).blocks)
        verdict =
            make_error(ErrorCode::url_blocked, "This service takes no links to {}.", quote(destination));
    }
  }
}

Future<Result<>> SafetyChecker::check_proof(const Origin& origin, std::size_t count) {
  const Instant now = clock_.now();
  const std::vector<Charge> looks{parts_.limiter.charge(LimitName::anonymous, origin.address.customer(), 0),
                                  parts_.limiter.charge(LimitName::anonymous_total, "", 0)};
  const std::vector<Grant> states = co_await parts_.limiter.take(looks, now);
  bool is_near = false;
  for (std::size_t i = 0; i < looks.size(); ++i) {
    const std::uint64_t most = looks[i].limit.most;
    const std::uint64_t used = states[i].used;
    if (most == 0) continue;
    // At a limit itself, no proof would help.
    if (used >= most) co_return Done{};
    is_near = is_near || std::min(used + count, most) * 100 > most * challenge_percent_;
  }
  if (!is_near) co_return Done{};
  const bool is_solved = co_await parts_.challenges.redeem(origin.proof, now);
  if (is_solved) co_return Done{};
  co_return make_error(
      ErrorCode::challenge_required,
      "{}Solve one from GET /api/v1/challenge, and send the solution as \"altcha\".",
      origin.proof.empty() ? "This call needs a challenge. " : "That solution is wrong, used or too old. ");
}

SafetyChecker::Limits SafetyChecker::limits_of(Act act, const Caller& caller, const Origin& origin) const {
  if (act == Act::import) return {{LimitName::imports, id_text(caller.workspace)}};
  Limits limits;
  if (caller.id == anonymous_caller) {
    limits.emplace_back(LimitName::anonymous, origin.address.customer());
    if (const std::uint32_t network = parts_.network_of ? parts_.network_of(origin.address) : 0)
      limits.emplace_back(LimitName::network, id_text(network));
    // Those two go by an address that a header may have given.
    limits.emplace_back(LimitName::anonymous_total, "");
    return limits;
  }
  // Otherwise a user could get round their limit by making keys.
  if (caller.is_key()) limits.emplace_back(LimitName::token, id_text(caller.id));
  if (caller.user != CallerId{}) {
    // This comes first, so that what it refuses is still there to be created once they have a factor.
    if (!caller.has_second_factor)
      limits.emplace(limits.begin(), LimitName::user_without_factor, id_text(caller.user));
    limits.emplace_back(LimitName::user, id_text(caller.user));
  }
  limits.emplace_back(LimitName::workspace, id_text(caller.workspace));
  return limits;
}

Future<Done> SafetyChecker::charge_caller(Cases& cases, Limits limits) {
  for (const auto& [name, subject] : limits) {
    const auto wanted = static_cast<std::uint32_t>(
        std::ranges::count_if(cases, [](const Case& one) { return one.verdict.has_value(); }));
    std::vector<Charge> charges{parts_.limiter.charge(name, subject, wanted)};
    const std::vector<Grant> grants = co_await parts_.limiter.take(std::move(charges), clock_.now());
    for (std::uint32_t seen = 0; Case & one : cases) {
      if (one.verdict && ++seen > grants.front().granted)
        one.verdict = parts_.limiter.refusal(name, grants.front().time_left);
    }
  }
  co_return Done{};
}

/// Anonymous callers share the count of the first workspace, whose members are trusted and have none.
Future<Done> SafetyChecker::charge_targets(Cases& cases, WorkspaceId workspace) {
  std::map<std::string, std::set<std::size_t>> places;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (const std::string& destination : cases[i].asked.destinations) {
      if (cases[i].verdict && !host_of(destination).empty() && !match(destination).allows())
        places[registrable_domain(host_of(destination))].insert(i);
    }
  }
  std::vector<Charge> charges;
  charges.reserve(places.size());
  for (const auto& [domain, its] : places)
    charges.push_back(parts_.limiter.charge(LimitName::target_domain, id_text(workspace) + ' ' + domain,
                                            static_cast<std::uint32_t>(its.size())));
  const std::vector<Grant> grants = co_await parts_.limiter.take(std::move(charges), clock_.now());
  for (auto grant = grants.begin(); const auto& [domain, its] : places) {
    for (std::uint32_t seen = 0; const std::size_t place : its) {
      if (++seen > grant->granted)
        cases[place].verdict = parts_.limiter.refusal(LimitName::target_domain, grant->time_left, domain);
    }
    ++grant;
  }
  co_return Done{};
}

Future<Done> SafetyChecker::check_dns(Cases& cases) const {
  std::set<std::string> hosts;
  for (const auto& [asked, verdict] : cases) {
    for (const std::string& destination : asked.destinations) {
      if (verdict && destination.starts_with("http")) hosts.emplace(host_of(destination));
    }
  }
  const std::set<std::string> inside = co_await parts_.dns->private_hosts(std::move(hosts));
  for (auto& [asked, verdict] : cases) {
    for (const std::string& destination : asked.destinations) {
      if (!verdict || inside.empty() || !inside.contains(std::string(host_of(destination)))) continue;
      verdict = make_error(ErrorCode::invalid_url,
                           "The host {} has a private address. Use a public one, or set "
                           "safety.allow_private_targets for an intranet.",
                           quote(host_of(destination)));
    }
  }
  co_return Done{};
}

Future<Done> SafetyChecker::check_reputation(Cases& cases) {
  std::vector<std::uint64_t> hosts;
  for (const auto& [asked, verdict] : cases) {
    if (verdict) std::ranges::transform(asked.destinations, std::back_inserter(hosts), hash_of_host);
  }
  if (hosts.empty()) co_return Done{};
  const auto banned = co_await parts_.store.banned_hosts(std::move(hosts));
  for (auto& [asked, verdict] : cases) {
    if (!verdict) continue;
    // The link's own shard may be up, and would take it unchecked.
    if (!banned) {
      verdict = banned.error();
      continue;
    }
    for (const std::string& destination : asked.destinations) {
      const std::string_view doubt = doubt_about(destination, *banned);
      if (!doubt.empty() && !match(destination).allows())
        verdict = Verdict{LinkState::quarantined, std::string(doubt)};
    }
  }
  co_return Done{};
}

Future<Done> SafetyChecker::check_threats(Cases& cases) const {
  std::vector<Case*> open;
  std::vector<std::vector<std::string>> destinations;
  for (Case& one : cases) {
    if (!one.verdict) continue;
    open.push_back(&one);
    destinations.push_back(one.asked.destinations);
  }
  const auto findings = co_await parts_.threats->check(std::move(destinations), Milliseconds(1500));
  for (std::size_t i = 0; i < open.size(); ++i) {
    Result<Verdict>& verdict = open[i]->verdict;
    const ScanResult found = findings ? (*findings)[i].verdict : ScanResult::failed;
    if (found == ScanResult::failed && verdict->state == LinkState::active) verdict->state = LinkState::held;
    if (found == ScanResult::unsafe)
      verdict =
          make_error(ErrorCode::url_blocked,
                     "Google reports that this address may be harmful ({}). Advisory provided by Google.",
                     (*findings)[i].threat);
  }
  co_return Done{};
}

/// The link's state is stored already, and a failure here changes nothing about that.
Future<Done> SafetyChecker::note(Link link, std::string reason) {
  const LinkState state = link.lifecycle.state;
  if (!reason.empty() && (state == LinkState::quarantined || state == LinkState::flagged)) {
    quarantined_.add();
    AbuseReport report{0, link.id, clock_.now(), "server", std::move(reason), "", link.destinations()};
    std::ignore = co_await parts_.store.add_report(std::move(report));
    co_return Done{};
  }
  std::vector<std::uint64_t> hosts;
  for (const std::string& destination : link.destinations()) {
    if (state == LinkState::banned && !host_of(destination).empty())
      hosts.push_back(hash_of_host(destination));
  }
  const auto noting = parts_.store.set_banned_hosts(link.id, std::move(hosts));
  if (state == LinkState::banned) std::ignore = co_await parts_.store.resolve_reports(link.id, "banned");
  std::ignore = co_await noting;
  co_return Done{};
}

Future<std::vector<std::string_view>> SafetyChecker::scan_statuses(std::span<const Link* const> links) {
  constexpr auto names = std::to_array<std::string_view>({"clean", "unsafe", "failed"});
  std::vector<std::string_view> statuses(links.size(), first_scan_status());
  if (parts_.threats == nullptr) co_return statuses;
  std::vector<LinkId> ids(links.size());
  std::ranges::transform(links, ids.begin(), &Link::id);
  const auto stored = co_await parts_.store.scans(ids);
  for (const Scan& scan : stored.value_or(std::vector<Scan>())) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (ids[i] == scan.link && fingerprint_of(*links[i]) == scan.fingerprint)
        statuses[i] = names.at(static_cast<std::size_t>(scan.verdict));
    }
  }
  co_return statuses;
}

}  // namespace linnet
