#include "safety/scanner.hpp"

#include "base/text.hpp"

namespace linnet {
namespace {

bool changes_destinations(const AuditEntry& entry) {
  const auto sets = [&](std::string_view member) { return contains(entry.after, member); };
  return entry.action == "link.created" || entry.action == "link.restored" || sets(R"("long_url":)") ||
         sets(R"("rules":)") || sets(R"("split":)") || sets(R"("status":"quarantined")");
}

}  // namespace

Scanner::Scanner(ThreatChecker& threats, ModerationStore& store, LinkStore& link_store, LinkService& links,
                 std::chrono::days rescan_after, Metrics& metrics)
    : threats_(threats),
      store_(store),
      links_(links),
      rescan_after_(rescan_after),
      scanned_(metrics.counter("linnet_links_scanned_total", "Scans of links for threats.")),
      changes_("scans", changes_destinations, {}, store, link_store) {}

Future<Result<bool>> Scanner::step() {
  const auto scanning = changes_.step(links_.now(), std::bind_front(&Scanner::scan, this));
  const Result<bool> has_more = co_await scanning;
  const bool has_looked = std::chrono::abs(links_.now() - last_look_) < std::chrono::minutes(10);
  if (!has_more || *has_more || rescan_after_.count() == 0 || has_looked) co_return has_more;
  co_return co_await rescan_some();
}

Future<Result<bool>> Scanner::rescan_some() {
  constexpr std::size_t at_once = 100;
  const Instant now = links_.now();
  const auto last_end = co_await store_.mark("rescanned_at");
  const auto place = co_await store_.mark("rescan");
  if (!last_end || !place) co_return false;
  // An end far ahead is from a clock that was wrong.
  if (std::chrono::abs(now - Instant(Milliseconds(last_end->value_or(0)))) < rescan_after_) {
    last_look_ = now;
    co_return false;
  }

  auto links = co_await links_.links_after(LinkId{place->value_or(0)}, at_once);
  if (!links) co_return links.error();
  const bool is_last = links->size() < at_once;
  const std::uint64_t next = is_last ? 0 : static_cast<std::uint64_t>(links->back().id);
  std::erase_if(*links, [&](const Link& link) { return link.lifecycle.expires_at <= now; });
  Result<> done = co_await scan(std::move(*links));
  if (done) done = co_await store_.set_mark("rescan", next);
  if (done && is_last) done = co_await store_.set_mark("rescanned_at", now.time_since_epoch().count());
  co_return done && !is_last;
}

Future<Result<>> Scanner::scan(std::vector<Link> links) {
  std::erase_if(links, [](const Link& link) {
    return link.lifecycle.is_deleted || link.lifecycle.state == LinkState::banned;
  });
  std::vector<LinkId> ids;
  std::vector<std::vector<std::string>> destinations;
  for (const Link& link : links) {
    ids.push_back(link.id);
    destinations.push_back(link.destinations());
  }
  const auto findings = co_await threats_.check(std::move(destinations), Seconds(5));
  if (!findings) co_return findings.error();
  const auto earlier = co_await store_.scans(std::move(ids));
  if (!earlier) co_return earlier.error();

  std::vector<Scan> news;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Scan scan{links[i].id, fingerprint_of(links[i]), (*findings)[i].verdict};
    // An admin may have released the link, knowing of this very finding.
    const bool is_news = std::ranges::find(*earlier, scan) == earlier->end();
    if (is_news) news.push_back(scan);
    if (links[i].lifecycle.state != LinkState::held && (!is_news || scan.verdict != Verdict::unsafe))
      continue;
    const Result<Link> changed = co_await act_on(links[i], (*findings)[i]);
    if (!changed) co_return changed.error();
  }
  scanned_.add(std::ssize(links));
  co_return co_await store_.record_scans(std::move(news));
}

Future<Result<Link>> Scanner::act_on(const Link& link, const Finding& finding) {
  const auto decide = [fingerprint = fingerprint_of(link), verdict = finding.verdict](const Link& latest) {
    const LinkState state = latest.lifecycle.state;
    if (fingerprint_of(latest) != fingerprint || state == LinkState::banned) return state;
    if (verdict == Verdict::clean) return state == LinkState::held ? LinkState::active : state;
    return LinkState::quarantined;
  };
  const AbuseReport report{0, link.id, links_.now(), "server",
                           finding.verdict == Verdict::unsafe ? "Google reports it as " + finding.threat + '.'
                                                              : "The threat service could not scan it."};
  // Its state will not change, and a moderator must still hear of this.
  Result<> reported;
  if (link.lifecycle.state == LinkState::quarantined) reported = co_await store_.add_report(report);
  if (!reported) co_return reported.error();
  const auto changing = links_.set_state(server_caller, link, decide, report.reason);
  co_return co_await changing;
}

}  // namespace linnet
