#include "api/foreign/survey.hpp"

#include "accounts/domains.hpp"

namespace linnet::api {

Future<Result<Tallied>> tally(Core core, Link link) {
  std::vector<const Link*> one{&link};
  const auto totals = co_await totals_of(std::move(one), core.clicks);
  if (!totals) co_return totals.error();
  co_return Tallied{std::move(link), totals->front()};
}

Future<Result<>> survey(Core core, Caller caller, LinkQuery query, const std::function<void(Tallied)>& see) {
  query.limit = max_items;
  if (caller.domain) query.domain = caller.domain;
  for (bool has_more = true; has_more; has_more = !query.cursor.empty()) {
    auto page = co_await core.links.list(caller, query);
    if (!page) co_return page.error();
    const auto totals = co_await totals_of(addresses_of(page->items), core.clicks);
    if (!totals) co_return totals.error();
    for (std::size_t i = 0; i < page->items.size(); ++i) see({std::move(page->items[i]), (*totals)[i]});
    query.cursor = std::move(page->next_cursor);
  }
  co_return Done{};
}

Future<Result<Created>> create_one(Core core, const ApiCall& call, const Domain& domain,
                                   LinkRequest request) {
  if (request.alias && !may_choose_alias(call.caller, domain))
    co_return forbidden("This domain's alias policy does not let you choose a code.");
  request.domain = domain.domain_id();
  CreateCall creation{
      .caller = call.caller, .own_bases = call.bases, .origin = {call.request.client().address}};
  creation.items.push_back({std::move(request)});
  auto outcomes = co_await core.links.create(std::move(creation));
  if (!outcomes) co_return outcomes.error();
  co_return std::move(outcomes->front());
}

}  // namespace linnet::api
