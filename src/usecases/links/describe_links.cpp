#include "usecases/links/describe_links.hpp"

#include "clicks/stats/link_totals.hpp"

namespace linnet {

Future<std::vector<LinkFacts>> DescribeLinks::facts_of(std::vector<const Link*> links) {
  const auto totals = co_await totals_of(links, clicks_);
  const std::vector<std::string_view> scans = co_await safety_.scan_statuses(links);
  std::vector<LinkFacts> facts;
  facts.reserve(links.size());
  for (std::size_t i = 0; i < links.size(); ++i)
    facts.push_back({totals ? std::optional((*totals)[i]) : std::nullopt, scans[i]});
  co_return facts;
}

Future<Result<Tallied>> DescribeLinks::tally(Link link) {
  std::vector<const Link*> one{&link};
  CO_TRY_ASSIGN(const auto totals, co_await totals_of(std::move(one), clicks_));
  co_return Tallied{std::move(link), totals.front()};
}

}  // namespace linnet
