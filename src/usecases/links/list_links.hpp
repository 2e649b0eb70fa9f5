#pragma once

#include "base/async/future.hpp"
#include "clicks/stats/link_ranking.hpp"
#include "links/model/link_query.hpp"
#include "links/names/external_ids.hpp"
#include "listing/link_page.hpp"
#include "safety/checks/safety_checker.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// A link with its clicks of all time.
struct Tallied {
  Link link;
  ClickTotals totals;

  [[nodiscard]] std::uint64_t visits() const { return totals.clicks + totals.bot_clicks; }
};

struct TalliedPage : Page<Tallied> {
  /// As a LinkPage's.
  FairQueue::Place place;
};

/// Which of a caller's links are meant. A link must meet every part.
struct LinkSearch {
  /// As it was typed, in UTF-8.
  std::string text;
  /// Empty for any.
  std::string external_id;
  /// Its workspace, words, time and block lists are filled in by ListLinks.
  LinkFilter filter;

  /// An empty tag stands for any.
  static LinkSearch with_tag(std::string tag) {
    LinkSearch search;
    if (!tag.empty()) search.filter.with_tags.tags.push_back(std::move(tag));
    return search;
  }
};

/// Lists a caller's links, and keeps to the domain of the caller's key.
class ListLinks {
 public:
  ListLinks(LinkLister& lister, LinkReader& links, ExternalIds& external_ids, ClickStore& clicks,
            const SafetyChecker& safety, const Clock& clock)
      : lister_(lister),
        links_(links),
        external_ids_(external_ids),
        clicks_(clicks),
        safety_(safety),
        clock_(clock) {}

  Future<Result<LinkPage>> list(const CallContext& call, LinkSearch search, PageWanted wanted);
  Future<Result<LinkIds>> ids(const CallContext& call, LinkSearch search, PageWanted wanted);
  /// Oldest first, and without the erased links, of which nothing is left.
  Future<Result<TalliedPage>> with_totals(const CallContext& call, LinkSearch search, std::string cursor,
                                          std::size_t limit);
  /// In the same order, but for those that have been deleted or moved.
  Future<Result<TalliedPage>> with_ids(const CallContext& call, std::vector<LinkId> ids);

  Future<Result<std::vector<TagCount>>> tags(const CallContext& call,
                                             WithClicks with_clicks = WithClicks::no);
  /// The tags of the links that a search finds, each with the sum of those links' `clicks`.
  Future<Result<std::vector<TagCount>>> tags(const CallContext& call, LinkSearch search, ClicksByLink clicks);
  Future<Result<ClickTotals>> sum_of_clicks(const CallContext& call);

  /// For use cases: what a search comes to just now.
  Future<Result<LinkFilter>> filter_for(const CallContext& call, LinkSearch search);

 private:
  [[nodiscard]] Result<LinkFilter> within_reach(const CallContext& call, LinkFilter filter) const;
  Future<Result<std::vector<Tallied>>> tally(std::vector<Link> links);

  LinkLister& lister_;
  LinkReader& links_;
  ExternalIds& external_ids_;
  ClickStore& clicks_;
  const SafetyChecker& safety_;
  const Clock& clock_;
};

}  // namespace linnet
