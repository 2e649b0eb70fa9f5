#include "safety/purger.hpp"

namespace linnet {

Purger::Purger(Purge purge, WebUrl base, const Accounts& accounts, ModerationStore& store, LinkStore& links,
               const Clock& clock, const Log& log, Metrics& metrics)
    : purge_(std::move(purge)),
      base_(std::move(base)),
      accounts_(accounts),
      clock_(clock),
      breaker_("cdn", "The CDN", log, metrics),
      purged_(metrics.counter("linnet_cdn_purged_total", "Links that the CDN was told to forget.")),
      // Any sooner, and the CDN could fetch the old version again from a node that has yet to hear.
      changes_(
          "purges", [](const AuditEntry& entry) { return entry.action != "link.created"; }, Seconds(1), store,
          links) {}

Future<Result<bool>> Purger::step() {
  if (std::chrono::steady_clock::now() < resting_until_) return ready<Result<bool>>(false);
  return changes_.step(clock_.now(), [this](const std::vector<Link>& links) { return ready(purge(links)); });
}

Result<> Purger::purge(const std::vector<Link>& links) {
  const auto directory = accounts_.directory();
  std::vector<PurgedLink> purged;
  for (const Link& link : links) {
    const auto* const domain = directory->find<Domain>(link.domain);
    const bool is_default = domain == nullptr || domain->host.empty();
    const std::string code = encode_code(link.code.text());
    const auto tag = cache_tag(link.domain, code);
    purged.push_back({is_default ? base_.origin().substr(base_.scheme.size() + 3) : domain->host,
                      (is_default ? base_.rest : "/") + code,
                      {tag.begin(), tag.end()}});
  }
  Result<> done = purge_(purged);
  rest_ = done ? Seconds(0) : std::clamp(rest_ * 2, Seconds(1), Seconds(120));
  resting_until_ = std::chrono::steady_clock::now() + rest_;
  if (done) purged_.add(std::ssize(links));
  if (!done) breaker_.trip(done.error().message);
  if (done && breaker_.is_open()) breaker_.close();
  return done;
}

}  // namespace linnet
