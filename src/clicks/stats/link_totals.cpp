#include "clicks/stats/link_totals.hpp"

#include <algorithm>

#include "clicks/store/click_store.hpp"

namespace linnet {

Future<Result<std::vector<ClickTotals>>> totals_of(std::vector<const Link*> links, ClickStore& clicks) {
  std::vector<LinkId> ids(links.size());
  std::ranges::transform(links, ids.begin(), &Link::id);
  auto totals = co_await clicks.totals(std::move(ids));
  for (std::size_t i = 0; totals && i < links.size(); ++i) {
    (*totals)[i].clicks += links[i]->options.earlier.clicks;
    (*totals)[i].bot_clicks += links[i]->options.earlier.bot_clicks;
  }
  co_return totals;
}

}  // namespace linnet
