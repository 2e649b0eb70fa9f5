#include "backends/clickhouse/queries.hpp"

#include <fmt/ranges.h>

#include "backends/clickhouse/sources.hpp"
#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "clicks/stats/counts.hpp"
#include "clicks/stats/raw_cursor.hpp"
#include "clicks/stats/visitor_sketch.hpp"

namespace linnet::clickhouse {
namespace {

std::string within_scope(Client& client, const Scope& scope, Parameters& values) {
  constexpr std::size_t most_in_parameter = 4000;
  std::string condition = "workspace_id = " + values.number(scope.workspace);
  if (scope.domain) condition += " AND domain_id = " + values.number(*scope.domain);
  if (!scope.links) return condition;
  if (scope.links->size() <= most_in_parameter)
    return condition + " AND link_id IN " + values.numbers(*scope.links);

  const std::uint64_t set = random_number();
  RowWriter rows;
  for (const LinkId link : *scope.links) rows.write(set, link);
  client.insert("link_sets (set_id, link_id)", rows.bytes);
  return fmt::format("{} AND link_id IN (SELECT link_id FROM link_sets WHERE set_id = {})", condition,
                     values.number(set));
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

/// Adds up the rows of the stats query, one for each day, into Stats.
class DayTally {
 public:
  DayTally(const StatsQuery& query, const Marks& marks) : buckets_(query.buckets), marks_(marks) {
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
    for (const Trait trait : all_traits) {
      for (std::size_t left = row.read_size(); left > 0; --left) {
        const Label label = labels_.of(row.read<std::string>());
        traits_[trait].add(label, row.read<std::uint64_t>());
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
    for (const Trait trait : all_traits) {
      for (const auto& [label, count] : take_largest(traits_[trait], labels_, Stats::most_values))
        stats_.breakdowns[trait].push_back({labels_.text(label), count});
    }
    return std::move(stats_);
  }

 private:
  const std::vector<Instant>& buckets_;
  const Marks& marks_;
  Stats stats_;
  Labels labels_;
  ByTrait<Counts<Label>> traits_;
};

}  // namespace

Stats read_stats(Client& client, const StatsQuery& query) {
  const Marks marks = Marks::read(client);
  const auto [grain, step] = step_of(query.buckets);
  const Sources sources = choose_sources(marks, query.period, grain);
  DayTally tally(query, marks);
  if (is_empty(sources)) return tally.finish();

  Parameters values;
  const std::string rows = select_rows(sources, within_scope(client, query.scope, values), values);
  const std::string sql =
      fmt::format(R"(
      SELECT series.1, series.2, series.3, top_{}, is_sample, length(all_visitors),
        arrayMap(r -> toUInt32(countEqual(ranks, r)), range(19))
      FROM ({} SELECT {}, registers.2 AS ranks,
          sumMap([intDiv(toUnixTimestamp64Milli(at), {step}) * {step}], [clicks], [bot_clicks]) AS series
        FROM ({}) GROUP BY toDate(at)))",
                  fmt::join(trait_names.values, ", top_"), sums_prologue(), sum_columns(Stats::most_values),
                  rows, fmt::arg("step", values.number(step.count())));
  for (RowReader days = client.run(sql, values); days.has_more();) tally.add(days);
  return tally.finish();
}

std::vector<Share<LinkId>> read_top(Client& client, const Scope& scope, Period period, std::size_t limit) {
  const Sources sources = choose_sources(Marks::read(client), period, Grain::day);
  std::vector<Share<LinkId>> top;
  if (is_empty(sources)) return top;
  Parameters values;
  const std::string rows = select_rows(sources, within_scope(client, scope, values), values);
  const std::string sql = fmt::format(
      "SELECT link_id, sum(clicks) AS total FROM ({}) GROUP BY link_id HAVING total > 0 ORDER BY total DESC, "
      "link_id LIMIT {}",
      rows, values.number(limit));
  for (RowReader found = client.run(sql, values); found.has_more();)
    top.push_back({found.read<LinkId>(), found.read<std::uint64_t>()});
  return top;
}

Result<Page<DecodedClick>> read_raw_clicks(Client& client, const RawQuery& query) {
  TRY_ASSIGN(const auto cursor, RawCursor::parse(query.cursor));
  const Marks marks = Marks::read(client);
  Page<DecodedClick> page;
  if (marks.days.empty()) return page;

  const Period period{std::max<Instant>(query.period.from, marks.horizons.front()),
                      std::min<Instant>(query.period.to, marks.days.rbegin()->first + std::chrono::days(1))};
  std::size_t given_at_last = 0;
  // First the rest of the cursor's own millisecond, and then what is older.
  const auto read = [&](Period part, std::size_t skipped) {
    if (part.from >= part.to || page.items.size() > query.limit) return;
    Parameters values;
    const std::string sql = fmt::format(R"(
        SELECT at, weight, visitor, is_bot, {0} FROM clicks FINAL
        WHERE workspace_id = {1} AND link_id = {2} AND {3} AND weight > 0
        ORDER BY at DESC, visitor DESC, weight DESC, is_bot DESC, {4} DESC LIMIT {5} OFFSET {6})",
                                        fmt::join(trait_names.values, ", "),
                                        values.number(query.link.workspace), values.number(query.link.id),
                                        during({part}, values), fmt::join(trait_names.values, " DESC, "),
                                        values.number(query.limit + 1), values.number(skipped));
    for (RowReader rows = client.run(sql, values); rows.has_more();) {
      DecodedClick click{query.link, rows.read<Instant>(), rows.read<std::uint64_t>(), rows.read<Visitor>(),
                         rows.read<std::uint8_t>() != 0};
      for (const Trait trait : all_traits) click.traits[trait] = rows.read<std::string>();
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
