#include "api/foreign/survey.hpp"

#include "accounts/domains.hpp"

namespace linnet::api {

Future<Result<Tallied>> tally(Core core, Link link) {
  std::vector<const Link*> one{&link};
  const auto totals = co_await totals_of(std::move(one), core.clicks);
  if (!totals) co_return totals.error();
  co_return Tallied{std::move(link), totals->front()};
}

Survey::Survey(Core core, const Caller& caller, LinkQuery query)
    : core_(core), caller_(caller), query_(std::move(query)) {
  query_.limit = max_items;
  if (caller.domain) query_.domain = caller.domain;
}

Future<Result<std::vector<Tallied>>> Survey::next() {
  auto page = co_await core_.links.list(caller_, query_);
  if (!page) co_return page.error();
  const auto totals = co_await totals_of(addresses_of(page->items), core_.clicks);
  if (!totals) co_return totals.error();
  std::vector<Tallied> links;
  links.reserve(page->items.size());
  for (std::size_t i = 0; i < page->items.size(); ++i)
    links.push_back({std::move(page->items[i]), (*totals)[i]});
  query_.cursor = std::move(page->next_cursor);
  has_more_ = !query_.cursor.empty();
  co_return links;
}

Future<Result<>> survey(Core core, Caller caller, LinkQuery query, const std::function<void(Tallied)>& see) {
  for (Survey all(core, caller, std::move(query)); all.has_more();) {
    auto links = co_await all.next();
    if (!links) co_return links.error();
    for (Tallied& one : *links) see(std::move(one));
  }
  co_return Done{};
}

Future<Result<SortedPage>> find_page(Core core, Caller caller, LinkQuery query, PageFinder::Page page,
                                     const SortKeyOf& key_of) {
  constexpr int most_passes = 10;
  PageFinder finder(page);
  for (int pass = 0; pass < most_passes; ++pass) {
    std::uint64_t clicks = 0;
    const std::function<void(Tallied)> see = [&](const Tallied& one) {
      std::optional<SortKey> key = key_of(one);
      if (!key) return;
      clicks += one.totals.clicks;
      finder.add(std::move(*key));
    };
    const Result<> surveyed = co_await survey(core, caller, query, see);
    if (!surveyed) co_return surveyed.error();
    if (auto ids = finder.end_pass()) co_return SortedPage{std::move(*ids), finder.total(), clicks};
  }
  co_return unavailable("The links change too quickly for that page to be found. Try again shortly.");
}

Future<Result<std::vector<Tallied>>> take_links(Core core, Caller caller, std::span<const LinkId>& ids) {
  const std::span<const LinkId> some = ids.first(std::min(ids.size(), max_items));
  ids = ids.subspan(some.size());
  if (some.empty()) co_return std::vector<Tallied>();
  Survey those(core, caller, {.among = {some.begin(), some.end()}});
  auto links = co_await those.next();
  if (!links) co_return links;
  absl::flat_hash_map<LinkId, std::size_t> places;
  for (const LinkId id : some) places.emplace(id, places.size());
  std::ranges::sort(*links, {}, [&](const Tallied& one) { return places.at(one.link.id); });
  co_return links;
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
