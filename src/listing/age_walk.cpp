#include "listing/age_walk.hpp"

#include <limits>

namespace linnet::listing {

AgeWalk::AgeWalk(LinkCatalog& store, WorkspaceId workspace, Instant now, bool is_descending,
                 const std::optional<SortKey>& cursor)
    : store_(store),
      workspace_(workspace),
      latest_true_date_(latest_true_date(now)),
      is_descending_(is_descending) {
  constexpr LinkId last_id{std::numeric_limits<std::int64_t>::max()};
  const AgePlace border{latest_true_date_, last_id};
  if (is_descending) {
    stretches_ = {{.past = border}, {.past = {Instant::max(), last_id}, .is_misdated = true}};
  } else {
    stretches_ = {{.past = border, .is_misdated = true}, {.past = {Instant::min(), LinkId{}}}};
  }
  if (!cursor) return;
  if (stretches_.front().is_misdated != (cursor->number == 0)) stretches_.erase(stretches_.begin());
  // The border moves with the clock, and a cursor on its far side must not take the walk across it.
  AgePlace& past = stretches_.front().past;
  const AgePlace given{cursor->created_at, cursor->id};
  past = is_descending ? std::min(past, given) : std::max(past, given);
}

Future<Result<std::vector<Link>>> AgeWalk::next(std::size_t count) {
  std::vector<Link> links;
  while (!is_over()) {
    Stretch& stretch = stretches_.front();
    const AgeQuery query{workspace_, stretch.past, is_descending_, count - links.size()};
    CO_TRY_ASSIGN(std::vector<Link> rows, co_await store_.by_age(query));
    std::erase_if(
        rows, [&](const Link& row) { return (row.created_at > latest_true_date_) != stretch.is_misdated; });
    const bool has_more = rows.size() == query.limit;
    if (has_more) stretch.past = AgePlace::of(rows.back());
    std::erase_if(rows, std::mem_fn(&Link::is_alias));
    if (links.empty()) {
      links = std::move(rows);
    } else {
      std::ranges::move(rows, std::back_inserter(links));
    }
    if (has_more) break;
    stretches_.erase(stretches_.begin());
  }
  co_return links;
}

}  // namespace linnet::listing
