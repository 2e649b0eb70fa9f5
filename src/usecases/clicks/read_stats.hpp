#pragma once

#include "base/async/future.hpp"
#include "clicks/enrich/city_files.hpp"
#include "clicks/stats/calendar.hpp"
#include "clicks/stats/stats.hpp"
#include "links/model/page.hpp"
#include "usecases/call_context.hpp"
#include "usecases/links/find_links.hpp"
#include "usecases/links/list_links.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// The time that a caller asks about, and how it is to be cut.
struct Timeframe {
  Calendar calendar;
  Period period;
  Interval interval = Interval::day;
  /// Whether the period before is wanted too.
  bool compares = false;
};

/// The clicks of one period.
struct Figures {
  Period period;
  /// When each of the series' buckets starts.
  std::vector<Instant> buckets;
  Stats stats;
};

struct Report : Figures {
  /// People's clicks by the tags that their links have now, largest first.
  std::vector<Share<std::string>> tags;
  /// Of the period before, with no breakdowns.
  std::optional<Figures> previous;
};

/// Which of a caller's clicks a question is about: those of one link, or else of all that are on a domain and
/// have a tag, as far as the filter admits them.
struct StatsSubject {
  std::optional<LinkName> link;
  /// When absent, every domain.
  std::optional<DomainId> domain;
  /// When empty, links with any tags or none.
  std::string tag;
  ClickFilter filter;
};

struct ClicksWithLinks : Page<DecodedClick> {
  LinksWithIds links;
};

/// Answers questions about the clicks of a caller's links.
class ReadStats {
 public:
  ReadStats(ClickStore& clicks, ListLinks& lists, FindLinks& links, Retention retention,
            const CityFiles& cities)
      : clicks_(clicks), lists_(lists), links_(links), retention_(retention), cities_(cities) {}

  /// Enough for 31 days by the minute.
  static constexpr std::size_t most_buckets = 45'000;

  /// Refuses an interval that is shorter than the period's clicks are still kept at.
  Future<Result<Report>> report(const CallContext& call, StatsSubject subject, Timeframe timeframe);
  /// The series alone for each name, in order. Nothing for a link that is not found.
  Future<Result<std::vector<std::optional<Figures>>>> trends(const CallContext& call,
                                                             std::vector<LinkName> names, Timeframe timeframe,
                                                             ClickFilter filter);
  Future<Result<std::vector<Share<Link>>>> top(const CallContext& call, StatsSubject subject, Period period,
                                               std::size_t limit);
  /// Of a scope that a use case has given the caller, newest first.
  Future<Result<Page<DecodedClick>>> raw_clicks(const CallContext& call, RawQuery query);
  Future<Result<ClicksWithLinks>> raw_clicks_with_links(const CallContext& call, RawQuery query);
  /// The links that a subject stands for just now.
  Future<Result<Scope>> scope_of(const CallContext& call, StatsSubject subject);

  [[nodiscard]] const Retention& retention() const { return retention_; }
  [[nodiscard]] bool has_city_database() const { return !cities_.current()->empty(); }

 private:
  /// Fills in the query's period and buckets.
  Future<Result<Figures>> figures_of(StatsQuery query, Timeframe timeframe);
  Future<Result<Figures>> figures_before(StatsQuery query, Timeframe timeframe);
  /// Takes the links' counts out of `stats`.
  Future<Result<std::vector<Share<std::string>>>> clicks_by_tag(const CallContext& call, StatsSubject subject,
                                                                Stats& stats);

  ClickStore& clicks_;
  ListLinks& lists_;
  FindLinks& links_;
  Retention retention_;
  const CityFiles& cities_;
};

}  // namespace linnet
