#include "usecases/links/list_links.hpp"

#include <algorithm>

#include "clicks/stats/link_totals.hpp"
#include "clicks/store/click_store.hpp"
#include "links/fields/link_details.hpp"
#include "links/store/link_catalog.hpp"

namespace linnet {

Result<LinkQuery> ListLinks::within_reach(const CallContext& call, LinkQuery query) const {
  TRY(call.require(Right::read));
  query.workspace = call.caller.workspace;
  query.domain = call.limit_to_key(query.domain);
  query.tag = normalise_tag(query.tag);
  query.now = clock_.now();
  query.is_blocked = safety_.block_test();
  return query;
}

Future<Result<Page<Link>>> ListLinks::list(const CallContext& call, LinkQuery query) {
  CO_TRY_ASSIGN(query, within_reach(call, std::move(query)));
  co_return co_await catalog_.list(std::move(query));
}

Future<Result<Page<Tallied>>> ListLinks::list_with_totals(const CallContext& call, LinkQuery query) {
  CO_TRY_ASSIGN(Page<Link> page, co_await list(call, std::move(query)));
  CO_TRY_ASSIGN(const auto totals, co_await totals_of(addresses_of(page.items), clicks_));
  Page<Tallied> tallied{.next_cursor = std::move(page.next_cursor)};
  tallied.items.reserve(totals.size());
  for (std::size_t i = 0; i < totals.size(); ++i)
    tallied.items.push_back({std::move(page.items[i]), totals[i]});
  co_return tallied;
}

Future<Result<Page<Tallied>>> ListLinks::for_export(const CallContext& call, LinkQuery query) {
  CO_TRY_ASSIGN(Page<Tallied> page, co_await list_with_totals(call, std::move(query)));
  std::erase_if(page.items, [](const Tallied& one) { return one.link.is_erased(); });
  co_return page;
}

/// A cursor is the number of links that were given.
Future<Result<Page<Link>>> ListLinks::most_clicked(const CallContext& call, LinkQuery query) {
  CO_TRY_ASSIGN(query, within_reach(call, std::move(query)));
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

  CO_TRY_ASSIGN(const auto found, co_await catalog_.list(std::move(query)));
  const std::vector<const Link*> links = addresses_of(found.items);
  CO_TRY_ASSIGN(const auto totals, co_await totals_of(links, clicks_));
  std::vector<Share<const Link*>> ranked;
  ranked.reserve(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) ranked.push_back({links[i], totals[i].clicks});
  std::ranges::stable_sort(ranked, std::greater(), &Share<const Link*>::count);
  ranked.resize(std::min(ranked.size(), most));
  Page<Link> page{.next_cursor = end < ranked.size() ? std::to_string(end) : ""};
  for (std::size_t i = first; i < std::min(end, ranked.size()); ++i) page.items.push_back(*ranked[i].value);
  co_return page;
}

Future<Result<std::vector<TagCount>>> ListLinks::tags(const CallContext& call) {
  CO_TRY(call.require(Right::read));
  co_return co_await catalog_.tags(call.caller.workspace, call.caller.domain);
}

}  // namespace linnet
