#include "listing/part.hpp"

#include "clicks/store/click_store.hpp"
#include "links/store/link_reader.hpp"

namespace linnet::listing {
namespace {

bool is_fresh(const std::shared_ptr<const Ranking>& ranking, Instant now) {
  return ranking && std::chrono::abs(now - ranking->made_at) < ChunkFacts::ranking_lifetime;
}

Ranking rank(const std::vector<ClickTotals>& totals, LinkOrder order) {
  Ranking ranking;
  ranking.rows.reserve(totals.size());
  std::vector<std::pair<std::uint64_t, Row>> clicked;
  for (std::size_t row = 0; row < totals.size(); ++row) {
    const std::uint64_t count =
        totals[row].clicks + (order == LinkOrder::visits ? totals[row].bot_clicks : 0);
    if (count == 0) {
      ranking.rows.push_back(static_cast<Row>(row));
    } else {
      clicked.emplace_back(count, row);
    }
  }
  std::ranges::sort(clicked);
  ranking.counts.reserve(clicked.size());
  for (const auto& [count, row] : clicked) {
    ranking.rows.push_back(row);
    ranking.counts.push_back(count);
  }
  return ranking;
}

}  // namespace

Future<Result<std::vector<ClickTotals>>> totals_by_row(const Chunk& chunk, ClickStore& clicks) {
  std::vector<LinkId> ids(chunk.size());
  std::ranges::transform(chunk.by_id, ids.begin(), [&](Row row) { return chunk.ids[row]; });
  CO_TRY_ASSIGN(const auto counted, co_await clicks.totals(std::move(ids)));
  std::vector<ClickTotals> totals(chunk.size());
  for (std::size_t i = 0; i < counted.size(); ++i) {
    const Row row = chunk.by_id[i];
    totals[row] = {counted[i].clicks + chunk.earlier_clicks[row],
                   counted[i].bot_clicks + chunk.earlier_bot_clicks[row]};
  }
  co_return totals;
}

Future<Result<std::shared_ptr<const Ranking>>> ChunkFacts::ranking(const Chunk& chunk, LinkOrder order,
                                                                   ClickStore& clicks, Instant now) {
  std::shared_ptr<const Ranking>& kept = rankings_.at(order == LinkOrder::visits ? 1 : 0);
  if (const std::scoped_lock lock(mutex_); is_fresh(kept, now)) co_return kept;
  CO_TRY_ASSIGN(const auto totals, co_await totals_by_row(chunk, clicks));
  auto made = std::make_shared<Ranking>(rank(totals, order));
  made->made_at = now;
  const std::scoped_lock lock(mutex_);
  kept = std::move(made);
  co_return kept;
}

Future<Result<std::shared_ptr<const RowSet>>> ChunkFacts::blocked(const Chunk& chunk, const BlockLists& lists,
                                                                  LinkReader& links) {
  constexpr std::size_t links_at_once = 500;
  if (const std::scoped_lock lock(mutex_); blocked_ && lists_version_ == lists.version) co_return blocked_;
  auto rows = std::make_shared<RowSet>(chunk.size());
  std::vector<Row> doubtful;
  for (std::size_t host = 0; host < chunk.hosts.keys.size(); ++host) {
    const std::optional<bool> is_blocked = lists.blocks_host(chunk.hosts.keys[host]);
    if (is_blocked == false) continue;
    for (const Row row : chunk.hosts.rows_of(host)) {
      if (is_blocked) {
        rows->add(row);
      } else {
        doubtful.push_back(row);
      }
    }
  }
  for (std::size_t first = 0; first < doubtful.size(); first += links_at_once) {
    std::vector<LinkId> ids;
    for (std::size_t i = first; i < std::min(first + links_at_once, doubtful.size()); ++i)
      ids.push_back(chunk.ids[doubtful[i]]);
    CO_TRY_ASSIGN(const Links found, co_await links.find_by_id(std::move(ids)));
    for (std::size_t i = first; const std::optional<Link>& link : found) {
      if (link && lists.blocks_link(*link)) rows->add(doubtful[i]);
      ++i;
    }
  }
  const std::scoped_lock lock(mutex_);
  blocked_ = std::move(rows);
  lists_version_ = lists.version;
  co_return blocked_;
}

void ChunkFacts::tidy(Instant now) {
  const std::scoped_lock lock(mutex_);
  for (std::shared_ptr<const Ranking>& ranking : rankings_) {
    if (!is_fresh(ranking, now)) ranking.reset();
  }
}

}  // namespace linnet::listing
