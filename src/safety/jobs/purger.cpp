#include "safety/jobs/purger.hpp"

#include "base/text/text.hpp"
#include "safety/cache_tag.hpp"

namespace linnet {
namespace {

bool changes_a_redirect(const AuditEntry& entry) {
  return entry.action != "link.created" && entry.action != "link.exhausted";
}

}  // namespace

void Purger::Backoff::lengthen(Seconds longest, Seconds at_least) {
  span = std::clamp(span * 2, Seconds(1), longest);
  until = std::chrono::steady_clock::now() + std::max(span, at_least);
}

Purger::Purger(const std::vector<CdnCache>& caches, WebUrl base, const Accounts& accounts,
               ModerationStore& store, LinkReader& links, const Clock& clock, const Log& log,
               Metrics& metrics)
    : base_(std::move(base)),
      accounts_(accounts),
      store_(store),
      clock_(clock),
      breaker_("cdn", "The CDN", log, metrics),
      purged_(metrics.counter("linnet_cdn_purged_total", "Links that the CDN was told to forget.")) {
  // Any sooner, and the CDN could fetch the old version again from a node that has yet to hear.
  constexpr Seconds delay{1};
  for (const CdnCache& cache : caches)
    queues_.push_back({cache, AuditFollower("purges " + cache.id, changes_a_redirect, delay, store, links)});
}

/// A store of an earlier format has one mark for all caches, which each then starts from.
Future<Result<>> Purger::start() {
  CO_TRY_ASSIGN(const auto shared, co_await store_.mark("purges"));
  const std::optional<std::uint64_t> first = shared.value_or(0) > 0 ? shared : std::nullopt;
  for (Queue& queue : queues_) {
    CO_TRY(co_await queue.changes.start(first));
  }
  if (!first) co_return Done{};
  co_return co_await store_.set_mark("purges", 0);
}

Future<Result<bool>> Purger::step() {
  bool has_more = false;
  for (std::size_t left = queues_.size(); left > 0 && limited_.is_over(); --left) {
    Queue& queue = queues_[turn_];
    if (queue.purging.is_over()) {
      const auto purging = queue.changes.step(
          clock_.now(), [&](const std::vector<Link>& links) { return ready(purge(queue, links)); });
      const Result<bool> outcome = co_await purging;
      has_more = has_more || outcome.value_or(false);
    }
    // One that met the limit keeps its turn, so that the others do not take every request that is allowed.
    if (limited_.is_over()) turn_ = (turn_ + 1) % queues_.size();
  }
  co_return has_more;
}

Result<> Purger::purge(Queue& queue, const std::vector<Link>& links) {
  learn_zones();
  const auto directory = accounts_.directory();
  // Any host that is no custom domain serves the default one. Why else would such a zone be listed?
  const bool has_no_custom_domain = !queue.zone.empty() && !directory->has_domain_under(queue.zone);
  std::vector<PurgedLink> purged;
  for (const Link& link : links) {
    PurgedLink described = describe(link, *directory);
    const std::string_view host = cut(described.hosts.front(), ':').before;
    if (queue.zone.empty() || is_under(host, queue.zone) || !is_in_a_zone(host) ||
        (link.domain == default_domain && has_no_custom_domain)) {
      // A cache may go by the path alone, and not by the tag.
      const std::size_t code_start = described.path.size() - encode_code(link.code.text()).size();
      for (const std::string& alias : link.aliases)
        purged.push_back(
            {described.hosts, described.path.substr(0, code_start) + encode_code(alias), described.tag});
      purged.push_back(std::move(described));
    }
  }
  if (purged.empty()) return Done{};
  Result<> done = queue.cache.purge(purged);
  if (done) purged_.add(std::ssize(purged));
  note_outcome(queue, done);
  return done;
}

void Purger::learn_zones() {
  for (Queue& queue : queues_) {
    if (!queue.cache.ask_for_zone || !queue.zone.empty() || !queue.asking.is_over()) continue;
    queue.zone = queue.cache.ask_for_zone().value_or("");
    queue.asking.lengthen(std::chrono::hours(1), std::chrono::minutes(1));
  }
}

PurgedLink Purger::describe(const Link& link, const Directory& directory) const {
  const std::string code = encode_code(link.code.text());
  const auto tag = cache_tag(link.domain, code);
  const auto* const domain = directory.domain(link.domain);
  if (domain == nullptr || domain->host.empty())
    return {{base_.origin().substr(base_.scheme.size() + 3)}, base_.rest + code, {tag.begin(), tag.end()}};
  PurgedLink described{{domain->host}, '/' + code, {tag.begin(), tag.end()}};
  if (const std::string www = "www." + domain->host;
      directory.domain_serving(www, base_.host.text()) == domain)
    described.hosts.push_back(www);
  return described;
}

bool Purger::is_in_a_zone(std::string_view host) const {
  return std::ranges::any_of(queues_,
                             [&](const Queue& one) { return !one.zone.empty() && is_under(host, one.zone); });
}

void Purger::note_outcome(Queue& queue, const Result<>& outcome) {
  // Cloudflare's free plan allows a request every 12 s.
  constexpr Seconds longest_for_limit{12};
  if (outcome) {
    queue.purging = {};
    limited_ = {};
  } else if (outcome.error().code == ErrorCode::rate_limited) {
    limited_.lengthen(longest_for_limit,
                      std::min<Seconds>(outcome.error().retry_after, std::chrono::minutes(10)));
  } else {
    queue.purging.lengthen(std::chrono::minutes(2));
  }
  const bool is_failing =
      std::ranges::any_of(queues_, [](const Queue& one) { return one.purging.span > Seconds(0); });
  if (!outcome) breaker_.trip(fmt::format("for {}, {}", queue.cache.id, outcome.error().message));
  if (outcome && !is_failing && breaker_.is_open()) breaker_.close();
}

}  // namespace linnet
