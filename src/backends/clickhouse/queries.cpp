#include "backends/clickhouse/queries.hpp"

#include <fmt/ranges.h>

#include "backends/clickhouse/sources.hpp"
#include "base/text/text.hpp"
#include "clicks/stats/breakdowns.hpp"
#include "clicks/stats/link_ranking.hpp"
#include "clicks/stats/raw_cursor.hpp"
#include "clicks/stats/visitor_sketch.hpp"

namespace linnet::clickhouse {
namespace {

/// The coarsest table that can answer for a filter.
Grain coarsest_for(const ClickFilter& filter) {
  if (filter.empty()) return Grain::day;
  return std::ranges::all_of(filter.traits(), is_in_cell) ? Grain::quarter_hour : Grain::raw;
}

/// The gaps of a day's clicks that come of the grain that it is kept at. Its raw clicks may still be on the
/// disk.
Gaps gaps_at(Grain grain) {
  if (grain == Grain::raw) return 0;
  return grain < Grain::day ? gap::rolled_up : gap::rolled_up | gap::no_cells;
}

Result<> check_filter(Client& client, const Marks& marks, const Scope& scope, const Period& period,
                      const ClickFilter& filter) {
  return require_answerable(filter, period, [&](const Period& part, Gaps wanted) {
    std::optional<Instant> end;
    const Sources sources = choose_sources(marks, part, Grain::raw);
    if (is_empty(sources)) return end;
    Parameters values;
    const std::string sql = fmt::format(
        "SELECT max(at), toUInt8(its_gaps) FROM ({}) WHERE clicks + bot_clicks > 0 GROUP BY toDate(at), "
        "its_gaps",
        select_rows(sources, within_scope(client, scope, values), values));
    for (RowReader rows = client.run(sql, values); rows.has_more();) {
      const auto at = rows.read<Instant>();
      const auto gaps = static_cast<Gaps>(rows.read<Gaps>() | gaps_at(marks.grain_of(day_of(at))));
      if ((gaps & wanted) != 0) end = std::max(end.value_or(at), end_of_row(at, gaps));
    }
    return end;
  });
}

/// The coarsest grain that no bucket's start cuts through, and its length.
std::pair<Grain, Milliseconds> step_of(const std::vector<Instant>& buckets) {
  for (const auto& [grain, length] : {std::pair<Grain, Milliseconds>(Grain::day, std::chrono::days(1)),
                                      {Grain::quarter_hour, QuarterHours(1)}}) {
    const auto is_aligned = [step = length](Instant start) {
      return start.time_since_epoch() % step == Milliseconds(0);
    };
    if (std::all_of(buckets.begin() + 1, buckets.end(), is_aligned)) return {grain, length};
  }
  return {Grain::minute, std::chrono::minutes(1)};
}

std::span<const Trait> traits_for(Depth depth) {
  return std::span(all_traits).first(depth == Depth::series ? 0 : all_traits.size());
}

/// Adds up the rows of the stats query, one for each day, into Stats.
class DayTally {
 public:
  DayTally(const StatsQuery& query, const Marks& marks)
      : buckets_(query.buckets), depth_(query.depth), marks_(marks) {
    stats_.series.resize(buckets_.size());
    for (const auto& [day, state] : marks.days) {
      const bool is_touched = day < query.period.to && day + std::chrono::days(1) > query.period.from;
      if (is_touched && marks.grain_of(day) != Grain::gone)
        stats_.grain = std::max(stats_.grain, marks.grain_of(day));
    }
  }

  void add(RowReader& row) {
    std::vector<ClickTotals*> places(row.read_size());
    for (ClickTotals*& place : places) {
      const auto start = row.read<Instant>();
      const Instant at = coarsen(start, marks_.grain_of(day_of(start)));
      place = &stats_.series.at(std::upper_bound(buckets_.begin() + 1, buckets_.end(), at) -
                                buckets_.begin() - 1);
    }
    for (const auto field : {&ClickTotals::clicks, &ClickTotals::bot_clicks}) {
      row.read_size();
      for (ClickTotals* const place : places) {
        const auto count = row.read<std::uint64_t>();
        place->*field += count;
        stats_.totals.*field += count;
      }
    }
    for (const Trait trait : traits_for(depth_)) {
      for (std::size_t left = row.read_size(); left > 0; --left) {
        const auto label = row.read<std::string>();
        breakdowns_.add(trait, label, row.read<std::uint64_t>());
      }
    }
    const bool is_sample = row.read<std::uint8_t>() != 0;
    const auto exact = row.read<std::uint64_t>();
    VisitorSketch::Ranks ranks{};
    row.read_size();
    for (std::uint32_t& count : ranks) count = row.read<std::uint32_t>();
    stats_.unique_visitors += is_sample ? VisitorSketch::estimate(ranks) : exact;
  }

  Stats finish() {
    stats_.unique_visitors = std::min(stats_.unique_visitors, stats_.totals.clicks);
    breakdowns_.write_to(stats_);
    return std::move(stats_);
  }

 private:
  const std::vector<Instant>& buckets_;
  Depth depth_;
  const Marks& marks_;
  Stats stats_;
  Breakdowns breakdowns_;
};

/// `rows` are those of the scope and the period, whatever the filter.
GapCounts read_gaps(Client& client, std::string_view rows, const Parameters& values) {
  GapCounts counts;
  for (RowReader found = client.run(
           fmt::format("SELECT toUInt8(its_gaps), sum(clicks) FROM ({}) GROUP BY its_gaps", rows), values);
       found.has_more();) {
    const auto gaps = found.read<Gaps>();
    counts.add(gaps, found.read<std::uint64_t>());
  }
  return counts;
}

std::string read_link_counts(Client& client, std::string_view rows, const Parameters& values) {
  LinkCounts counts;
  for (RowReader found = client.run(
           fmt::format("SELECT link_id, sum(clicks) FROM ({}) GROUP BY link_id ORDER BY link_id", rows),
           values);
       found.has_more();) {
    const auto link = found.read<LinkId>();
    counts.add(link, found.read<std::uint64_t>());
  }
  return std::string(counts.bytes());
}

}  // namespace

Result<Stats> read_stats(Client& client, const StatsQuery& query) {
  const Marks marks = Marks::read(client);
  TRY(check_filter(client, marks, query.scope, query.period, query.filter));
  const auto [grain, step] = step_of(query.buckets);
  const Sources sources = choose_sources(marks, query.period, std::min(grain, coarsest_for(query.filter)));
  DayTally tally(query, marks);
  if (is_empty(sources)) return tally.finish();

  Parameters values;
  const std::string scope = within_scope(client, query.scope, values);
  const std::string rows = select_rows(sources, scope, values, query.filter);
  std::string breakdowns;
  for (const Trait trait : traits_for(query.depth)) breakdowns += fmt::format("top_{}, ", trait_names[trait]);
  const std::string sql = fmt::format(R"(
      SELECT series.1, series.2, series.3, {} is_sample, length(all_visitors),
        arrayMap(r -> toUInt32(countEqual(ranks, r)), range(19))
      FROM ({} SELECT {}, registers.2 AS ranks,
          sumMap([intDiv(toUnixTimestamp64Milli(at), {step}) * {step}], [clicks], [bot_clicks]) AS series
        FROM ({}) GROUP BY toDate(at)))",
                                      breakdowns, sums_prologue(), sum_columns(), rows,
                                      fmt::arg("step", values.number(step.count())));
  for (RowReader days = client.run(sql, values); days.has_more();) tally.add(days);
  Stats stats = tally.finish();
  if (query.depth == Depth::links) stats.link_counts.push_back(read_link_counts(client, rows, values));
  if (query.depth != Depth::series) {
    const std::string every_row = query.filter.empty() ? rows : select_rows(sources, scope, values);
    stats.gaps = read_gaps(client, every_row, values);
  }
  return stats;
}

Result<std::vector<Share<LinkId>>> read_top(Client& client, const Scope& scope, Period period,
                                            std::size_t limit, const ClickFilter& filter) {
  const Marks marks = Marks::read(client);
  TRY(check_filter(client, marks, scope, period, filter));
  const Sources sources = choose_sources(marks, period, coarsest_for(filter));
  std::vector<Share<LinkId>> top;
  if (is_empty(sources)) return top;
  Parameters values;
  const std::string rows = select_rows(sources, within_scope(client, scope, values), values, filter);
  const std::string sql = fmt::format(
      "SELECT link_id, sum(clicks) AS total FROM ({}) GROUP BY link_id HAVING total > 0 ORDER BY total DESC, "
      "link_id LIMIT {}",
      rows, values.number(limit));
  for (RowReader found = client.run(sql, values); found.has_more();)
    top.push_back({found.read<LinkId>(), found.read<std::uint64_t>()});
  return top;
}

CommonValues read_common_values(Client& client, const CommonValuesQuery& query) {
  const Sources sources = choose_sources(Marks::read(client), query.period, Grain::raw);
  CommonValues common;
  if (is_empty(sources)) return common;
  Parameters values;
  const std::string rows = select_rows(sources, within_scope(client, query.scope, values), values);
  for (const Trait trait : query.traits) {
    const std::string sql = fmt::format(
        R"(
        SELECT value FROM (
          SELECT {0} AS value, greatest(1, length(groupUniqArrayArray({1})(if(bitAnd(its_gaps, {2}) = 0, visitors, [])))) AS of_day
          FROM ({3}) ARRAY JOIN mapKeys(its_{4}) AS label
          WHERE label != '' AND (clicks > 0 OR notEmpty(visitors)) GROUP BY value, toDate(at))
        GROUP BY value HAVING sum(of_day) >= {1})",
        trait == Trait::city ? "replaceRegexpOne(label, '@[^@]*$', '')" : "label", query.least_visitors,
        is_in_cell(trait) ? gap::no_cells : gap::rolled_up, rows, trait_names[trait]);
    for (RowReader found = client.run(sql, values); found.has_more();)
      common[trait].insert(found.read<std::string>());
  }
  return common;
}

Result<Page<DecodedClick>> read_raw_clicks(Client& client, const RawQuery& query) {
  TRY_ASSIGN(const auto cursor, RawCursor::parse(query.cursor));
  const Marks marks = Marks::read(client);
  Page<DecodedClick> page;
  if (marks.days.empty()) return page;

  const Period period{std::max<Instant>(query.period.from, marks.horizons.front()),
                      std::min<Instant>(query.period.to, marks.days.rbegin()->first + std::chrono::days(1))};
  if (period.from >= period.to) return page;
  TRY(check_filter(client, marks, query.scope, period, query.filter));
  Parameters values;
  const std::string wanted = fmt::format("{} AND weight > 0 AND bitAnd(gaps, {}) = 0",
                                         within_scope(client, query.scope, values), gap::rolled_up);
  const std::string admitted = admitted_by(query.filter, Grain::raw, values);
  std::size_t given_at_last = 0;
  // First the rest of the cursor's own millisecond, and then what is older.
  const auto read = [&](Period part, std::size_t skipped) {
    if (part.from >= part.to || page.items.size() > query.limit) return;
    const std::string sql = fmt::format(R"(
        SELECT link_id, workspace_id, domain_id, at, weight, visitor, is_bot, {0}, gaps FROM clicks FINAL
        WHERE {1} AND {2} AND {3}
        ORDER BY at DESC, link_id DESC, visitor DESC, weight DESC, is_bot DESC, {4} DESC LIMIT {5} OFFSET {6})",
                                        fmt::join(trait_names.values, ", "), wanted, admitted,
                                        during({part}, values), fmt::join(trait_names.values, " DESC, "),
                                        values.number(query.limit + 1), values.number(skipped));
    for (RowReader rows = client.run(sql, values); rows.has_more();) {
      DecodedClick click{{rows.read<LinkId>(), rows.read<WorkspaceId>(), rows.read<DomainId>()},
                         rows.read<Instant>(),
                         rows.read<std::uint64_t>(),
                         rows.read<Visitor>(),
                         rows.read<std::uint8_t>() != 0};
      for (const Trait trait : all_traits) click.traits[trait] = rows.read<std::string>();
      click.gaps = rows.read<Gaps>();
      page.items.push_back(std::move(click));
    }
  };
  if (period.contains(cursor.at))
    read({cursor.at, cursor.at + Milliseconds(1)}, given_at_last = cursor.given);
  read({period.from, std::min(period.to, cursor.at)}, 0);

  if (page.items.size() <= query.limit) return page;
  page.items.resize(query.limit);
  const Instant last = page.items.back().at;
  page.next_cursor = RawCursor{last, (last == cursor.at ? given_at_last : 0) +
                                         std::ranges::count(page.items, last, &DecodedClick::at)}
                         .text();
  return page;
}

}  // namespace linnet::clickhouse
