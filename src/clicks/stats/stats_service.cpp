#include "clicks/stats/stats_service.hpp"

#include "base/text/text.hpp"
#include "links/fields/link_details.hpp"
#include "links/store/link_catalog.hpp"
#include "links/store/link_reader.hpp"

namespace linnet {
namespace {

Interval shortest_interval(Grain grain) {
  if (grain >= Grain::day) return Interval::day;
  return grain == Grain::quarter_hour ? Interval::hour : Interval::minute;
}

}  // namespace

Future<Result<std::vector<ClickTotals>>> totals_of(std::vector<const Link*> links, ClickStore& clicks) {
  std::vector<LinkId> ids(links.size());
  std::ranges::transform(links, ids.begin(), &Link::id);
  auto totals = co_await clicks.totals(std::move(ids));
  for (std::size_t i = 0; totals && i < links.size(); ++i) {
    (*totals)[i].clicks += links[i]->options.earlier.clicks;
    (*totals)[i].bot_clicks += links[i]->options.earlier.bot_clicks;
  }
  co_return totals;
}

Future<Result<Scope>> StatsService::scope_of(Caller caller, std::optional<DomainId> domain, std::string tag) {
  Scope scope{caller.workspace, domain};
  if (tag.empty()) co_return scope;
  auto ids = co_await catalog_.ids_with_tag(caller.workspace, normalise_tag(tag));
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

/// A cursor is the number of links that were given.
Future<Result<Page<Link>>> StatsService::most_clicked(LinkQuery query) {
  constexpr std::size_t most = 1000;
  const auto start = parse_integer<std::uint32_t>(query.cursor.empty() ? "0" : query.cursor);
  if (!start) co_return bad_cursor(query.cursor);
  const std::size_t first = *start;
  const std::size_t end = first + std::exchange(query.limit, 2 * most);
  query.cursor.clear();

  const auto ranking =
      clicks_.top({query.workspace, query.domain}, {Instant(), query.now + std::chrono::days(1)}, most);
  const auto listing = catalog_.list({.workspace = query.workspace,
                                      .domain = query.domain,
                                      .limit = most,
                                      .order = LinkOrder::earlier_clicks});
  const auto counted = co_await ranking;
  const auto imported = co_await listing;
  if (!counted || !imported) co_return counted ? imported.error() : counted.error();
  for (const Share<LinkId>& share : *counted) query.among.push_back(share.value);
  for (const Link& link : imported->items) query.among.push_back(link.id);
  if (query.among.empty()) co_return Page<Link>();

  const auto found = co_await catalog_.list(std::move(query));
  if (!found) co_return found.error();
  const std::vector<const Link*> links = addresses_of(found->items);
  const auto totals = co_await totals_of(links, clicks_);
  if (!totals) co_return totals.error();
  std::vector<Share<const Link*>> ranked;
  ranked.reserve(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) ranked.push_back({links[i], (*totals)[i].clicks});
  std::ranges::stable_sort(ranked, std::greater(), &Share<const Link*>::count);
  ranked.resize(std::min(ranked.size(), most));
  Page<Link> page{.next_cursor = end < ranked.size() ? std::to_string(end) : ""};
  for (std::size_t i = first; i < std::min(end, ranked.size()); ++i) page.items.push_back(*ranked[i].value);
  co_return page;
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
