#include "usecases/clicks/read_stats.hpp"

#include <algorithm>

#include "clicks/stats/breakdowns.hpp"
#include "clicks/store/click_store.hpp"

namespace linnet {
namespace {

Interval shortest_interval(Grain grain) {
  if (grain >= Grain::day) return Interval::day;
  return grain == Grain::quarter_hour ? Interval::hour : Interval::minute;
}

/// A deleted link's clicks still count.
LinkSearch search_for(std::string tag) {
  LinkSearch search = LinkSearch::with_tag(std::move(tag));
  search.filter.takes_deleted = true;
  return search;
}

}  // namespace

Future<Result<Scope>> ReadStats::scope_of(const CallContext& call, StatsSubject subject) {
  CO_TRY(call.require(Right::read));
  if (std::optional<LinkName>& name = subject.link) {
    LinkName wanted = std::move(*name);
    CO_TRY_ASSIGN(const Link link, co_await links_.get(call, std::move(wanted)));
    co_return Scope::of(link.ref());
  }
  Scope scope{call.caller.workspace, call.limit_to_key(subject.domain)};
  if (subject.tag.empty()) co_return scope;
  LinkSearch search = search_for(std::move(subject.tag));
  PageWanted all{.limit = PageWanted::no_limit};
  CO_TRY_ASSIGN(LinkIds tagged, co_await lists_.ids(call, std::move(search), std::move(all)));
  std::ranges::sort(tagged.ids);
  scope.links = std::move(tagged.ids);
  co_return scope;
}

Future<Result<Report>> ReadStats::report(const CallContext& call, StatsSubject subject, Timeframe timeframe) {
  StatsQuery query{.filter = subject.filter, .depth = subject.link ? Depth::breakdowns : Depth::links};
  CO_TRY_ASSIGN(query.scope, co_await scope_of(call, subject));
  CO_TRY_ASSIGN(Figures figures, co_await figures_of(query, timeframe));
  Report report{std::move(figures)};
  CO_TRY_ASSIGN(report.tags, co_await clicks_by_tag(call, std::move(subject), report.stats));
  if (timeframe.compares) {
    CO_TRY_ASSIGN(report.previous, co_await figures_before(std::move(query), timeframe));
  }
  co_return report;
}

Future<Result<std::vector<std::optional<Figures>>>> ReadStats::trends(const CallContext& call,
                                                                      std::vector<LinkName> names,
                                                                      Timeframe timeframe,
                                                                      ClickFilter filter) {
  CO_TRY_ASSIGN(const auto links, co_await links_.look_up(call, std::move(names)));
  std::vector<std::optional<Figures>> all(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (!links[i]) continue;
    StatsQuery query{.scope = Scope::of(links[i]->ref()), .filter = filter, .depth = Depth::series};
    CO_TRY_ASSIGN(all[i], co_await figures_of(std::move(query), timeframe));
  }
  co_return all;
}

Future<Result<Figures>> ReadStats::figures_of(StatsQuery query, Timeframe timeframe) {
  auto buckets = timeframe.calendar.buckets(timeframe.interval, timeframe.period, most_buckets);
  if (!buckets) {
    co_return invalid(
        "The series would have more than {} {}s. Ask for a shorter period or a longer interval.",
        most_buckets, name_of(timeframe.interval));
  }
  Figures figures{timeframe.period, std::move(*buckets)};
  query.period = figures.period;
  query.buckets = figures.buckets;
  CO_TRY_ASSIGN(figures.stats, co_await clicks_.stats(std::move(query)));
  if (const Interval shortest = shortest_interval(figures.stats.grain); timeframe.interval < shortest) {
    co_return invalid(
        "The period's oldest clicks are no longer kept by the {}. Ask for them by the {}, or give a "
        "later \"from\".",
        name_of(timeframe.interval), name_of(shortest));
  }
  co_return figures;
}

Future<Result<Figures>> ReadStats::figures_before(StatsQuery query, Timeframe timeframe) {
  timeframe.period = timeframe.calendar.before(timeframe.period, timeframe.interval);
  if (timeframe.period.from < Day(std::chrono::year(1) / 1 / 1))
    co_return invalid("The period before would start before the year 1.");
  query.depth = Depth::series;
  Result<Figures> figures = co_await figures_of(std::move(query), timeframe);
  if (!figures && figures.error().code != ErrorCode::unavailable)
    figures.error().message.insert(0, "The period before cannot be compared with. ");
  co_return figures;
}

Future<Result<std::vector<Share<std::string>>>> ReadStats::clicks_by_tag(const CallContext& call,
                                                                         StatsSubject subject, Stats& stats) {
  std::vector<Share<std::string>> tags;
  if (stats.totals.clicks == 0) co_return tags;
  if (std::optional<LinkName>& name = subject.link) {
    LinkName wanted = std::move(*name);
    CO_TRY_ASSIGN(const Link link, co_await links_.get_even_deleted(call, std::move(wanted)));
    for (const std::string& tag : link.tags) tags.push_back({tag, stats.totals.clicks});
  } else {
    LinkSearch search = search_for(std::move(subject.tag));
    search.filter.domain = subject.domain;
    ClicksByLink clicks(std::exchange(stats.link_counts, {}));
    CO_TRY_ASSIGN(const auto counts, co_await lists_.tags(call, std::move(search), std::move(clicks)));
    for (const TagCount& count : counts) {
      if (count.totals.clicks > 0) tags.push_back({count.tag, count.totals.clicks});
    }
  }
  keep_largest(tags, Stats::most_values);
  co_return tags;
}

Future<Result<std::vector<Share<Link>>>> ReadStats::top(const CallContext& call, StatsSubject subject,
                                                        Period period, std::size_t limit) {
  CO_TRY_ASSIGN(Scope scope, co_await scope_of(call, subject));
  CO_TRY_ASSIGN(const auto ranking,
                co_await clicks_.top(std::move(scope), period, limit, std::move(subject.filter)));
  std::vector<LinkId> ids;
  for (const Share<LinkId>& share : ranking) ids.push_back(share.value);
  CO_TRY_ASSIGN(const auto links, co_await links_.mentioned(call.caller.workspace, std::move(ids)));

  std::vector<Share<Link>> top;
  for (const auto& [id, count] : ranking) {
    if (const auto link = links.find(id); link != links.end()) top.push_back({link->second, count});
  }
  co_return top;
}

Future<Result<Page<DecodedClick>>> ReadStats::raw_clicks(const CallContext& call, RawQuery query) {
  CO_TRY(call.require(Right::read));
  const Scope& scope = query.scope;
  if (scope.workspace != call.caller.workspace || call.limit_to_key(scope.domain) != scope.domain)
    co_return forbidden("Those links are not yours.");
  co_return co_await clicks_.raw_clicks(std::move(query));
}

Future<Result<ClicksWithLinks>> ReadStats::raw_clicks_with_links(const CallContext& call, RawQuery query) {
  CO_TRY_ASSIGN(Page<DecodedClick> page, co_await raw_clicks(call, std::move(query)));
  std::vector<LinkId> ids(page.items.size());
  std::ranges::transform(page.items, ids.begin(), [](const DecodedClick& click) { return click.link.id; });
  ClicksWithLinks found{std::move(page)};
  CO_TRY_ASSIGN(found.links, co_await links_.mentioned(call.caller.workspace, std::move(ids)));
  co_return found;
}

}  // namespace linnet
