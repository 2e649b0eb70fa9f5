#include "clicks/stats_service.hpp"

#include "links/link_details.hpp"

namespace linnet {
namespace {

Interval shortest_interval(Grain grain) {
  if (grain >= Grain::day) return Interval::day;
  return grain == Grain::quarter_hour ? Interval::hour : Interval::minute;
}

}  // namespace

Future<Result<Scope>> StatsService::scope_of(Caller caller, std::optional<DomainId> domain, std::string tag) {
  Scope scope{caller.workspace, domain};
  if (tag.empty()) co_return scope;
  auto ids = co_await links_.ids_with_tag(caller.workspace, normalise_tag(tag));
  if (!ids) co_return ids.error();
  scope.links = std::move(*ids);
  co_return scope;
}

Future<Result<Report>> StatsService::report(Scope scope, Timeframe timeframe) {
  auto buckets = timeframe.calendar.buckets(timeframe.interval, timeframe.period, most_buckets);
  if (!buckets) {
    co_return invalid(
        "The series would have more than {} {}s. Ask for a shorter period or a longer interval.",
        most_buckets, name_of(timeframe.interval));
  }
  Report report{std::move(*buckets)};
  StatsQuery query{std::move(scope), timeframe.period, report.buckets};
  auto stats = co_await clicks_.stats(std::move(query));
  if (!stats) co_return stats.error();
  if (const Interval shortest = shortest_interval(stats->grain); timeframe.interval < shortest) {
    co_return invalid(
        "The period's oldest clicks are no longer kept by the {}. Ask for them by the {}, or give a "
        "later \"from\".",
        name_of(timeframe.interval), name_of(shortest));
  }
  report.stats = std::move(*stats);
  co_return report;
}

Future<Result<std::vector<Share<Link>>>> StatsService::top(Scope scope, Period period, std::size_t limit) {
  const auto ranking = co_await clicks_.top(std::move(scope), period, limit);
  if (!ranking) co_return ranking.error();
  std::vector<LinkId> ids;
  for (const Share<LinkId>& share : *ranking) ids.push_back(share.value);
  const auto links = co_await links_with(std::move(ids));
  if (!links) co_return links.error();

  std::vector<Share<Link>> top;
  for (const auto& [id, count] : *ranking) {
    if (const auto link = links->find(id); link != links->end()) top.push_back({link->second, count});
  }
  co_return top;
}

Future<Result<StatsService::LinksById>> StatsService::links_with(std::vector<LinkId> ids) {
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  auto found = co_await links_.find_by_id(std::move(ids));
  if (!found) co_return found.error();
  LinksById links;
  for (std::optional<Link>& link : *found) {
    if (link) links.emplace(link->id, std::move(*link));
  }
  co_return links;
}

}  // namespace linnet
