#include "usecases/links/list_links.hpp"

#include <algorithm>

#include "clicks/stats/link_totals.hpp"
#include "links/store/link_reader.hpp"
#include "listing/link_lister.hpp"
#include "usecases/links/search_words.hpp"

namespace linnet {

Result<LinkFilter> ListLinks::within_reach(const CallContext& call, LinkFilter filter) const {
  TRY(call.require(Right::read));
  filter.workspace = call.caller.workspace;
  filter.domain = call.limit_to_key(filter.domain);
  filter.now = clock_.now();
  if (filter.status) filter.block_lists = safety_.block_lists();
  return filter;
}

Future<Result<LinkFilter>> ListLinks::filter_for(const CallContext& call, LinkSearch search) {
  CO_TRY_ASSIGN(LinkFilter filter, within_reach(call, std::move(search.filter)));
  CO_TRY(co_await add_search(filter, search.text, call, links_));
  if (search.external_id.empty()) co_return filter;
  std::vector<std::string> ids{std::move(search.external_id)};
  CO_TRY_ASSIGN(const Links found, co_await external_ids_.find(filter.workspace, std::move(ids)));
  const std::optional<Link>& link = found.front();
  keep_only(filter, link ? std::vector{link->id} : std::vector<LinkId>());
  co_return filter;
}

Future<Result<LinkPage>> ListLinks::list(const CallContext& call, LinkSearch search, PageWanted wanted) {
  CO_TRY_ASSIGN(LinkFilter filter, co_await filter_for(call, std::move(search)));
  co_return co_await lister_.page(call.in_lane(), std::move(filter), std::move(wanted));
}

Future<Result<LinkIds>> ListLinks::ids(const CallContext& call, LinkSearch search, PageWanted wanted) {
  CO_TRY_ASSIGN(LinkFilter filter, co_await filter_for(call, std::move(search)));
  co_return co_await lister_.ids(call.in_lane(), std::move(filter), std::move(wanted));
}

Future<Result<TalliedPage>> ListLinks::with_totals(const CallContext& call, LinkSearch search,
                                                   std::string cursor, std::size_t limit) {
  PageWanted wanted{.is_descending = false, .cursor = std::move(cursor), .limit = limit};
  CO_TRY_ASSIGN(LinkPage page, co_await list(call, std::move(search), std::move(wanted)));
  std::erase_if(page.items, std::mem_fn(&Link::is_erased));
  TalliedPage tallied{{.next_cursor = std::move(page.next_cursor)}, std::move(page.place)};
  CO_TRY_ASSIGN(tallied.items, co_await tally(std::move(page.items)));
  co_return std::move(tallied);
}

Future<Result<TalliedPage>> ListLinks::with_ids(const CallContext& call, std::vector<LinkId> ids) {
  CO_TRY(call.require(Right::read));
  TalliedPage page;
  CO_TRY_ASSIGN(page.place, co_await lister_.take_place(call.in_lane()));
  CO_TRY_ASSIGN(Links found, co_await links_.find_by_id(std::move(ids)));
  std::vector<Link> links;
  for (std::optional<Link>& link : found) {
    if (link && call.reaches(link->ref()) && !link->lifecycle.is_deleted) links.push_back(std::move(*link));
  }
  CO_TRY_ASSIGN(page.items, co_await tally(std::move(links)));
  co_return std::move(page);
}

Future<Result<std::vector<Tallied>>> ListLinks::tally(std::vector<Link> links) {
  CO_TRY_ASSIGN(const auto totals, co_await totals_of(addresses_of(links), clicks_));
  std::vector<Tallied> tallied;
  tallied.reserve(totals.size());
  for (std::size_t i = 0; i < totals.size(); ++i) tallied.push_back({std::move(links[i]), totals[i]});
  co_return tallied;
}

Future<Result<std::vector<TagCount>>> ListLinks::tags(const CallContext& call, WithClicks with_clicks) {
  CO_TRY_ASSIGN(LinkFilter filter, within_reach(call, LinkFilter()));
  co_return co_await lister_.tags(call.in_lane(), std::move(filter), with_clicks);
}

Future<Result<std::vector<TagCount>>> ListLinks::tags(const CallContext& call, LinkSearch search,
                                                      ClicksByLink clicks) {
  CO_TRY_ASSIGN(LinkFilter filter, co_await filter_for(call, std::move(search)));
  co_return co_await lister_.tags(call.in_lane(), std::move(filter), std::move(clicks));
}

Future<Result<ClickTotals>> ListLinks::sum_of_clicks(const CallContext& call) {
  CO_TRY_ASSIGN(LinkFilter filter, within_reach(call, LinkFilter()));
  co_return co_await lister_.sum_of_clicks(call.in_lane(), std::move(filter));
}

}  // namespace linnet
