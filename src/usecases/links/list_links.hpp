#pragma once

#include "base/async/future.hpp"
#include "clicks/stats/stats.hpp"
#include "links/model/link_query.hpp"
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

/// Lists a caller's links. A query's workspace, time and block lists are filled in here, and it is held to
/// the domain of the caller's key.
class ListLinks {
 public:
  ListLinks(LinkCatalog& catalog, ClickStore& clicks, const SafetyChecker& safety, const Clock& clock)
      : catalog_(catalog), clicks_(clicks), safety_(safety), clock_(clock) {}

  Future<Result<Page<Link>>> list(const CallContext& call, LinkQuery query);
  Future<Result<Page<Tallied>>> list_with_totals(const CallContext& call, LinkQuery query);
  /// The same, without the erased links, of which nothing is left to export.
  Future<Result<Page<Tallied>>> for_export(const CallContext& call, LinkQuery query);
  /// The links of a query among the workspace's thousand that have had the most clicks ever, most first.
  Future<Result<Page<Link>>> most_clicked(const CallContext& call, LinkQuery query);
  Future<Result<std::vector<TagCount>>> tags(const CallContext& call);

 private:
  [[nodiscard]] Result<LinkQuery> within_reach(const CallContext& call, LinkQuery query) const;

  LinkCatalog& catalog_;
  ClickStore& clicks_;
  const SafetyChecker& safety_;
  const Clock& clock_;
};

}  // namespace linnet
