#include "backends/sql/clicks/queries.hpp"

#include <tuple>

#include "clicks/stats/link_ranking.hpp"
#include "clicks/stats/raw_cursor.hpp"
#include "clicks/stats/tally.hpp"

namespace linnet::sql {
namespace {

/// Calls `use` with each click and sketch of a segment that is in the scope and the period.
template <class Use>
void scan(const Segments& segments, const Segment& segment, const Scope& scope, const Period& period,
          ClickBatch& scratch, const Use& use) {
  const auto offer = [&](const auto& rows) {
    for (const auto& row : rows) {
      if (period.contains(row.at) && scope.covers(row.link)) use(row);
    }
  };
  for (const Block& block : segments.blocks(segment, scope.links)) {
    if (block.latest < period.from || block.earliest >= period.to) continue;
    scratch.clear_rows();
    segments.load(block, scratch);
    offer(scratch.clicks);
    offer(scratch.sketches);
  }
}

/// Adds the rows of a segment's overviews for the scope to `batch`. Returns the links that those overviews
/// cover.
std::vector<LinkId> load_overviews(const Segments& segments, const Segment& segment, const Scope& scope,
                                   ClickBatch& batch) {
  if (scope.links && scope.links->empty()) return {};
  Query rows =
      segments.connection().query(R"(
      SELECT link_id, domain_id, batch FROM overviews
      WHERE segment_id = ? AND workspace_id = ? AND link_id BETWEEN ? AND ? ORDER BY link_id)",
                                  segment.id, scope.workspace, scope.links ? scope.links->front() : LinkId{},
                                  scope.links ? scope.links->back() : LinkId{});
  std::vector<LinkId> links;
  while (rows.next()) {
    const LinkRef link{rows.read<LinkId>(), scope.workspace, rows.read<DomainId>()};
    if (!scope.covers(link)) continue;
    segments.load(rows.read<std::string_view>(), batch);
    links.push_back(link.id);
  }
  return links;
}

/// Orders clicks newest first. Those of one millisecond go by their contents, so that merging segments cannot
/// upset a cursor.
bool is_newer(const DecodedClick& a, const DecodedClick& b) {
  const auto order = [](const DecodedClick& click) {
    return std::tie(click.at, click.visitor, click.weight, click.is_bot, click.traits.values);
  };
  return order(a) > order(b);
}

/// At least the `count` newest of the link's clicks in the period, if it has so many, newest first. The
/// clicks of one millisecond are never split.
std::vector<DecodedClick> newest_clicks(const Segments& segments, const LinkRef& link, Period period,
                                        std::size_t count) {
  std::vector<Segment> raw = segments.during(period);
  std::erase_if(raw, [](const Segment& segment) { return segment.grain != Grain::raw; });
  std::ranges::sort(raw, std::greater(), &Segment::latest);

  ClickBatch found;
  for (const Segment& segment : raw) {
    if (segment.latest < period.from) break;
    std::vector<Block> blocks = segments.blocks(segment, std::vector{link.id});
    std::ranges::sort(blocks, std::greater(), &Block::latest);
    for (const Block& block : blocks) {
      if (block.latest < period.from || block.earliest >= period.to) continue;
      const auto held = std::ssize(found.clicks);
      segments.load(block, found);
      const auto is_unwanted = [&](const Click& click) {
        return click.link != link || !period.contains(click.at);
      };
      found.clicks.erase(std::remove_if(found.clicks.begin() + held, found.clicks.end(), is_unwanted),
                         found.clicks.end());
      if (found.clicks.size() < count) continue;
      const auto oldest_needed = found.clicks.begin() + static_cast<std::ptrdiff_t>(count - 1);
      std::ranges::nth_element(found.clicks, oldest_needed, std::greater(), &Click::at);
      period.from = oldest_needed->at;
    }
  }
  std::vector<DecodedClick> clicks;
  for (const Click& click : found.clicks) {
    if (period.contains(click.at)) clicks.push_back(decode_click(click, found.labels));
  }
  std::ranges::sort(clicks, is_newer);
  return clicks;
}

}  // namespace

Stats read_stats(const Segments& segments, const StatsQuery& query) {
  ClickBatch batch;
  Tally tally(query, batch.labels);
  const auto add = [&](const auto& row) { tally.add(row); };
  for (const Segment& segment : segments.during(query.period)) {
    tally.start(segment.day);
    if (!segment.lies_within(query.period)) {
      scan(segments, segment, query.scope, query.period, batch, add);
      continue;
    }
    batch.clear_rows();
    const std::vector<LinkId> answered = load_overviews(segments, segment, query.scope, batch);
    std::ranges::for_each(batch.clicks, add);
    std::ranges::for_each(batch.sketches, add);
    if (!query.scope.links) continue;
    std::vector<LinkId> rest;
    std::ranges::set_difference(*query.scope.links, answered, std::back_inserter(rest));
    scan(segments, segment, {query.scope.workspace, query.scope.domain, std::move(rest)}, query.period, batch,
         add);
  }
  Stats stats = tally.finish();
  stats.grain = segments.connection()
                    .single<Grain>("SELECT max(grain) FROM segments WHERE day BETWEEN ? AND ?",
                                   day_of(query.period.from), day_of(query.period.to - Milliseconds(1)))
                    .value_or(Grain::raw);
  return stats;
}

std::vector<Share<LinkId>> read_top(const Segments& segments, const Scope& scope, const Period& period,
                                    std::size_t limit) {
  LinkRanking ranking;
  for (const Segment& segment : segments.during(period)) {
    if (segment.lies_within(period)) {
      Query rows = segments.connection().query(R"(
          SELECT link_counts FROM overviews
          WHERE segment_id = ?1 AND workspace_id = ?2 AND link_id = 0 AND (?3 IS NULL OR domain_id = ?3))",
                                               segment.id, scope.workspace, scope.domain);
      while (rows.next()) ranking.add(rows.read<std::string_view>());
      continue;
    }
    LinkCounts counts;
    ClickBatch scratch;
    scan(segments, segment, scope, period, scratch, [&]<class Row>(const Row& row) {
      if constexpr (std::is_same_v<Row, Click>) counts.add(row.link.id, row.is_bot ? 0 : row.weight);
    });
    ranking.add(counts.bytes());
  }
  return ranking.top(limit, scope.links);
}

Result<Page<DecodedClick>> read_raw_clicks(const Segments& segments, const RawQuery& query) {
  TRY_ASSIGN(const auto cursor, RawCursor::parse(query.cursor));
  std::vector<DecodedClick> clicks;
  if (query.period.contains(cursor.at))
    clicks = newest_clicks(segments, query.link, {cursor.at, cursor.at + Milliseconds(1)}, 1);
  const std::size_t first = std::min(cursor.given, clicks.size());
  if (const Period older{query.period.from, std::min(query.period.to, cursor.at)}; older.from < older.to)
    std::ranges::move(newest_clicks(segments, query.link, older, query.limit + 1),
                      std::back_inserter(clicks));

  Page<DecodedClick> page;
  if (clicks.size() > first + query.limit) {
    clicks.resize(first + query.limit);
    const Instant last = clicks.back().at;
    page.next_cursor =
        RawCursor{last, static_cast<std::size_t>(std::ranges::count(clicks, last, &DecodedClick::at))}.text();
  }
  std::ranges::move(std::span(clicks).subspan(first), std::back_inserter(page.items));
  return page;
}

}  // namespace linnet::sql
