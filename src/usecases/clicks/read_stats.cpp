#include "usecases/clicks/read_stats.hpp"

#include <algorithm>
#include "clicks/store/click_store.hpp"

namespace linnet {
namespace {

Interval shortest_interval(Grain grain) {
  if (grain >= Grain::day) return Interval::day;
  return grain == Grain::quarter_hour ? Interval::hour : Interval::minute;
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
  LinkSearch search = LinkSearch::with_tag(std::move(subject.tag));
  search.filter.takes_deleted = true;
  PageWanted all{.limit = PageWanted::no_limit};
  CO_TRY_ASSIGN(LinkIds tagged, co_await lists_.ids(call, std::move(search), std::move(all)));
  std::ranges::sort(tagged.ids);
  scope.links = std::move(tagged.ids);
  co_return scope;
}

Future<Result<Report>> ReadStats::report(const CallContext& call, StatsSubject subject, Timeframe timeframe) {
  CO_TRY_ASSIGN(Scope scope, co_await scope_of(call, std::move(subject)));
  co_return co_await report_on(std::move(scope), timeframe);
}

Future<Result<std::vector<std::optional<Report>>>> ReadStats::reports(const CallContext& call,
                                                                      std::vector<LinkName> names,
                                                                      Timeframe timeframe) {
  CO_TRY_ASSIGN(const auto links, co_await links_.look_up(call, std::move(names)));
  std::vector<std::optional<Report>> all(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (!links[i]) continue;
    const auto reporting = report_on(Scope::of(links[i]->ref()), timeframe);
    CO_TRY_ASSIGN(all[i], co_await reporting);
  }
  co_return all;
}

Future<Result<Report>> ReadStats::report_on(Scope scope, Timeframe timeframe) {
  auto buckets = timeframe.calendar.buckets(timeframe.interval, timeframe.period, most_buckets);
  if (!buckets) {
    co_return invalid(
        "The series would have more than {} {}s. Ask for a shorter period or a longer interval.",
        most_buckets, name_of(timeframe.interval));
  }
  Report report{std::move(*buckets)};
  StatsQuery query{std::move(scope), timeframe.period, report.buckets};
  CO_TRY_ASSIGN(auto stats, co_await clicks_.stats(std::move(query)));
  if (const Interval shortest = shortest_interval(stats.grain); timeframe.interval < shortest) {
    co_return invalid(
        "The period's oldest clicks are no longer kept by the {}. Ask for them by the {}, or give a "
        "later \"from\".",
        name_of(timeframe.interval), name_of(shortest));
  }
  report.stats = std::move(stats);
  co_return report;
}

Future<Result<std::vector<Share<Link>>>> ReadStats::top(const CallContext& call, StatsSubject subject,
                                                        Period period, std::size_t limit) {
  CO_TRY_ASSIGN(Scope scope, co_await scope_of(call, std::move(subject)));
  CO_TRY_ASSIGN(const auto ranking, co_await clicks_.top(std::move(scope), period, limit));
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
  if (!call.reaches(query.link)) co_return forbidden("That link is not one of yours.");
  co_return co_await clicks_.raw_clicks(std::move(query));
}

}  // namespace linnet
