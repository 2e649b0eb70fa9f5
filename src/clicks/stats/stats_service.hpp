#pragma once

#include <absl/container/flat_hash_map.h>

#include "clicks/stats/calendar.hpp"
#include "clicks/store/click_store.hpp"
#include "links/model/caller.hpp"
#include "links/model/link_query.hpp"

namespace linnet {

class LinkCatalog;
class LinkReader;

/// The time that a caller asks about, and how it is to be cut.
struct Timeframe {
  Calendar calendar;
  Period period;
  Interval interval = Interval::day;
};

struct Report {
  /// When each of the series' buckets starts.
  std::vector<Instant> buckets;
  Stats stats;
};

/// Of all time, with those that they had before an import. Answers each link in order.
Future<Result<std::vector<ClickTotals>>> totals_of(std::vector<const Link*> links, ClickStore& clicks);

/// Answers questions about clicks that need the links too. Any thread may call.
class StatsService {
 public:
  /// Enough for 31 days by the minute.
  static constexpr std::size_t most_buckets = 45'000;

  StatsService(ClickStore& clicks, LinkReader& links, LinkCatalog& catalog)
      : clicks_(clicks), links_(links), catalog_(catalog) {}

  /// The caller's links: all of them, or those on a domain, or with a tag, or both. An empty tag is none.
  Future<Result<Scope>> scope_of(Caller caller, std::optional<DomainId> domain, std::string tag);

  /// Refuses an interval that is shorter than the period's clicks are still kept at.
  Future<Result<Report>> report(Scope scope, Timeframe timeframe);

  Future<Result<std::vector<Share<Link>>>> top(Scope scope, Period period, std::size_t limit);

  /// The links of a query among the workspace's thousand that have had the most clicks ever, most first.
  Future<Result<Page<Link>>> most_clicked(LinkQuery query);

  using LinksById = absl::flat_hash_map<LinkId, Link>;
  Future<Result<LinksById>> links_with(std::vector<LinkId> ids);

 private:
  ClickStore& clicks_;
  LinkReader& links_;
  LinkCatalog& catalog_;
};

}  // namespace linnet
