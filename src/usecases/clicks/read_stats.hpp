#pragma once

#include "base/async/future.hpp"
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
};

struct Report {
  /// When each of the series' buckets starts.
  std::vector<Instant> buckets;
  Stats stats;
};

/// Which of a caller's links a question is about: one link, or else all that are on a domain and have a tag.
struct StatsSubject {
  std::optional<LinkName> link;
  /// When absent, every domain.
  std::optional<DomainId> domain;
  /// When empty, links with any tags or none.
  std::string tag;
};

/// Answers questions about the clicks of a caller's links.
class ReadStats {
 public:
  ReadStats(ClickStore& clicks, ListLinks& lists, FindLinks& links)
      : clicks_(clicks), lists_(lists), links_(links) {}

  /// Enough for 31 days by the minute.
  static constexpr std::size_t most_buckets = 45'000;

  /// Refuses an interval that is shorter than the period's clicks are still kept at.
  Future<Result<Report>> report(const CallContext& call, StatsSubject subject, Timeframe timeframe);
  /// A report for each name, in order. Nothing for a link that is not found.
  Future<Result<std::vector<std::optional<Report>>>> reports(const CallContext& call,
                                                             std::vector<LinkName> names,
                                                             Timeframe timeframe);
  Future<Result<std::vector<Share<Link>>>> top(const CallContext& call, StatsSubject subject, Period period,
                                               std::size_t limit);
  /// Of a link that a use case has given the caller, newest first.
  Future<Result<Page<DecodedClick>>> raw_clicks(const CallContext& call, RawQuery query);
  /// The links that a subject stands for just now.
  Future<Result<Scope>> scope_of(const CallContext& call, StatsSubject subject);

 private:
  Future<Result<Report>> report_on(Scope scope, Timeframe timeframe);

  ClickStore& clicks_;
  ListLinks& lists_;
  FindLinks& links_;
};

}  // namespace linnet
