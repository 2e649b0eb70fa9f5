#include "safety/jobs/scanner.hpp"

#include "base/text/text.hpp"

namespace linnet {
namespace {

constexpr std::string_view unsafe_reason = "Google reports it as ";

bool changes_destinations(const AuditEntry& entry) {
  const auto sets = [&](std::string_view member) { return contains(entry.after, member); };
  return entry.action == "link.created" || entry.action == "link.restored" || sets(R"("long_url":)") ||
         sets(R"("rules":)") || sets(R"("split":)") || sets(R"("expired_url":)") ||
         entry.action == "link.moved" || sets(R"("status":"quarantined")");
}

LinkState after_verdict(LinkState state, ScanResult verdict) {
  const bool is_up_to_scan = state == LinkState::held || state == LinkState::flagged;
  if (state == LinkState::banned) return state;
  if (verdict == ScanResult::clean) return is_up_to_scan ? LinkState::active : state;
  // A clean scan would enable a link that was disabled, or lift another's quarantine.
  return verdict == ScanResult::unsafe && (is_up_to_scan || state == LinkState::active)
             ? LinkState::flagged
             : LinkState::quarantined;
}

}  // namespace

Scanner::Scanner(ThreatChecker& threats, ModerationStore& store, LinkReader& link_store, AuditLog& audit,
                 LinkCatalog& catalog, Moderator& moderator, const Clock& clock,
                 std::chrono::days rescan_after, Metrics& metrics)
    : threats_(threats),
      store_(store),
      link_store_(link_store),
      audit_(audit),
      catalog_(catalog),
      moderator_(moderator),
      clock_(clock),
      rescan_after_(rescan_after),
      scanned_(metrics.counter("linnet_links_scanned_total", "Scans of links for threats.")),
      changes_("scans", changes_destinations, {}, store, link_store) {}

Future<Result<bool>> Scanner::step() {
  const auto scanning = changes_.step(clock_.now(), std::bind_front(&Scanner::scan, this));
  Result<bool> has_more = co_await scanning;
  if (has_more && !*has_more) has_more = co_await recheck_some();
  const bool has_looked = std::chrono::abs(clock_.now() - last_look_) < std::chrono::minutes(10);
  if (!has_more || *has_more || rescan_after_.count() == 0 || has_looked) co_return has_more;
  co_return co_await rescan_some();
}

Future<Result<bool>> Scanner::recheck_some() {
  constexpr std::size_t at_once = 50;
  const Instant now = clock_.now();
  CO_TRY_ASSIGN(const auto due, co_await store_.scans_due(now, at_once));
  if (due.empty()) co_return false;
  std::vector<LinkId> ids(due.size());
  std::ranges::transform(due, ids.begin(), &Scan::link);
  CO_TRY_ASSIGN(const auto found, co_await link_store_.find_by_id(std::move(ids)));

  std::vector<Link> flagged;
  std::vector<Scan> settled;
  for (std::size_t i = 0; i < due.size(); ++i) {
    const Scan& last = due[i];
    std::optional<Link> link = found[i];
    if (link && last.recheck_at == Instant() && last.fingerprint == fingerprint_of(*link)) {
      CO_TRY_ASSIGN(Link taken, co_await take_as_flagged(std::move(*link)));
      link = std::move(taken);
    }
    // Nobody sees the warning of one that is deleted or expired, and each scan may be paid for.
    if (link && link->lifecycle.state == LinkState::flagged && !link->lifecycle.is_deleted &&
        now < link->lifecycle.expires_at) {
      flagged.push_back(std::move(*link));
    } else {
      settled.push_back({last.link, last.fingerprint, last.verdict});
    }
  }
  Result<> done = co_await store_.record_scans(std::move(settled));
  if (done && !flagged.empty()) done = co_await scan(std::move(flagged));
  CO_TRY(done);
  co_return due.size() == at_once;
}

/// For an unsafe link of format 2, which had one state for every quarantine. The audit log tells whose it is.
Future<Result<Link>> Scanner::take_as_flagged(Link link) {
  if (link.lifecycle.state != LinkState::quarantined) co_return link;
  const AuditQuery query{.workspace = link.workspace, .link = link.id};
  CO_TRY_ASSIGN(const auto entries, co_await audit_.audit(query));
  const auto last = std::ranges::find_if(
      entries, [](const AuditEntry& entry) { return contains(entry.after, R"("status":)"); });
  if (last == entries.end() || last->actor.id != server_caller ||
      !contains(last->before, R"("status":"active")"))
    co_return link;
  const auto changing =
      moderator_.set_state(server_caller, LinkName::of(link), [version = link.version](const Link& latest) {
        return latest.version == version ? LinkState::flagged : latest.lifecycle.state;
      });
  co_return co_await changing;
}

Future<Result<bool>> Scanner::rescan_some() {
  constexpr std::size_t at_once = 100;
  const Instant now = clock_.now();
  const auto last_end = co_await store_.mark("rescanned_at");
  const auto place = co_await store_.mark("rescan");
  if (!last_end || !place) co_return false;
  // An end far ahead is from a clock that was wrong.
  if (std::chrono::abs(now - Instant(Milliseconds(last_end->value_or(0)))) < rescan_after_) {
    last_look_ = now;
    co_return false;
  }

  CO_TRY_ASSIGN(auto links, co_await catalog_.links_after(LinkId{place->value_or(0)}, at_once));
  const bool is_last = links.size() < at_once;
  const std::uint64_t next = is_last ? 0 : static_cast<std::uint64_t>(links.back().id);
  std::erase_if(links, [&](const Link& link) { return link.lifecycle.expires_at <= now; });
  Result<> done = co_await scan(std::move(links));
  if (done) done = co_await store_.set_mark("rescan", next);
  if (done && is_last) done = co_await store_.set_mark("rescanned_at", now.time_since_epoch().count());
  co_return done && !is_last;
}

Future<Result<>> Scanner::scan(std::vector<Link> links) {
  constexpr Seconds shortest_recheck{5};
  std::erase_if(links, [](const Link& link) {
    return link.lifecycle.is_deleted || link.lifecycle.state == LinkState::banned;
  });
  std::vector<LinkId> ids;
  std::vector<std::vector<std::string>> destinations;
  for (const Link& link : links) {
    ids.push_back(link.id);
    destinations.push_back(link.destinations());
  }
  CO_TRY_ASSIGN(const auto findings, co_await threats_.check(std::move(destinations), Seconds(5)));
  CO_TRY_ASSIGN(const auto earlier, co_await store_.scans(std::move(ids)));

  std::vector<Scan> news;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const ThreatFinding& finding = findings[i];
    Scan scan{links[i].id, fingerprint_of(links[i]), finding.verdict};
    const auto last = std::ranges::find(earlier, scan.link, &Scan::link);
    // An admin may have released the link, knowing of this very finding.
    const bool is_news =
        last == earlier.end() || last->fingerprint != scan.fingerprint || last->verdict != scan.verdict;
    LinkState state = links[i].lifecycle.state;
    if (state == LinkState::held || state == LinkState::flagged ||
        (is_news && scan.verdict == ScanResult::unsafe)) {
      CO_TRY_ASSIGN(const Link changed, co_await act_on(links[i], finding));
      state = changed.lifecycle.state;
    }
    if (state == LinkState::flagged) {
      const auto left =
          std::chrono::ceil<Milliseconds>(finding.holds_until - std::chrono::steady_clock::now());
      scan.recheck_at = clock_.now() + std::max<Milliseconds>(left, shortest_recheck);
    }
    if (is_news || scan.recheck_at) news.push_back(scan);
  }
  scanned_.add(std::ssize(links));
  co_return co_await store_.record_scans(std::move(news));
}

Future<Result<Link>> Scanner::act_on(const Link& link, const ThreatFinding& finding) {
  const auto decide = [fingerprint = fingerprint_of(link), verdict = finding.verdict](const Link& latest) {
    const LinkState state = latest.lifecycle.state;
    return fingerprint_of(latest) == fingerprint ? after_verdict(state, verdict) : state;
  };
  const AbuseReport report{0,
                           link.id,
                           clock_.now(),
                           "server",
                           finding.verdict == ScanResult::unsafe
                               ? fmt::format("{}{}.", unsafe_reason, finding.threat)
                               : "The threat service could not scan it.",
                           "",
                           link.destinations()};
  // Its state will not change, and a moderator must still hear of this.
  Result<> reported;
  if (link.lifecycle.state == LinkState::quarantined) reported = co_await store_.add_report(report);
  if (link.lifecycle.state == LinkState::flagged && finding.verdict == ScanResult::clean)
    reported = co_await store_.withdraw_reports(link.id, std::string(unsafe_reason));
  CO_TRY(reported);
  const auto changing = moderator_.set_state(server_caller, LinkName::of(link), decide, report.reason);
  co_return co_await changing;
}

}  // namespace linnet
