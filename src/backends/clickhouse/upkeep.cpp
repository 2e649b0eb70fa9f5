#include "backends/clickhouse/upkeep.hpp"

#include <fmt/ranges.h>

#include "backends/clickhouse/sources.hpp"

namespace linnet::clickhouse {
namespace {

using std::chrono::days;

/// A repeated event is recognised only while its raw click is stored. So whatever the retention, raw clicks
/// are kept for as long as Kafka, by default, could replay them.
constexpr days least_raw_days{7};
constexpr std::array tiers{Grain::raw, Grain::minute, Grain::quarter_hour, Grain::day};

days span_of(const Retention& retention, Grain grain) {
  return std::max(least_raw_days, Day() - retention.first_day(grain, Instant()));
}

/// Recomputes the roll-ups of `periods` at `grain`, from the table of the next finer grain.
void rebuild(Client& client, Grain grain, const std::vector<Period>& periods, std::int64_t mark) {
  constexpr std::array windows{"", "1 MINUTE", "15 MINUTE", "1 DAY"};
  Sources sources;
  sources.at(static_cast<std::size_t>(grain) - 1) = periods;
  Parameters values;
  const std::string rows = select_rows(sources, "true", values);
  const std::string sql =
      fmt::format(R"(
      INSERT INTO {} (workspace_id, link_id, domain_id, at, clicks, bot_clicks, {}, visitors, is_estimate, mark, gaps, cell)
      {} SELECT workspace_id, link_id, any(domain_id), toStartOfInterval(at, INTERVAL {}) AS start, {}, {},
        bitOr(its_gaps, {}) AS new_gaps, if(bitAnd(new_gaps, {}) = 0, its_cell, []) AS new_cell
      FROM ({}) GROUP BY workspace_id, link_id, start, new_gaps, new_cell SETTINGS optimize_aggregation_in_order = 1)",
                  table_of(grain), fmt::join(trait_names.values, ", "), sums_prologue(),
                  windows.at(static_cast<std::size_t>(grain)), sum_columns(), values.number(mark),
                  gap::rolled_up | (grain == Grain::day ? gap::no_cells : 0), gap::no_cells, rows);
  client.run(sql, values, Pace::slow);
}

/// Rolls up a day's open windows that are due. A mark is raised only after its clicks are stored, so the
/// rebuild sees every click up to the marks in `state`, and may settle those.
bool roll_up_day(Client& client, Day day, const Marks::DayState& state, Instant now) {
  // Most of a window's clicks have arrived this long after its end.
  constexpr std::chrono::minutes wait{2};
  std::vector<Period> due;
  std::vector<MarkRow> settled;
  for (const auto& [start, mark] : state.open_quarters) {
    const Instant end = start + QuarterHours(1);
    if (end + wait > now) break;
    if (due.empty() || due.back().to != start) due.push_back({start, end});
    due.back().to = end;
    settled.push_back({MarkKind::quarter_hour, milliseconds_of(start), 0, mark});
  }
  if (!due.empty()) {
    rebuild(client, Grain::minute, due, state.mark);
    rebuild(client, Grain::quarter_hour, due, state.mark);
  }
  if (const Period whole{day, day + days(1)}; whole.to + wait <= now) {
    rebuild(client, Grain::day, {whole}, state.mark);
    Parameters values;
    // A link has a row for each set of gaps, and if it moved on that day, for each workspace.
    const std::string sql = fmt::format(
        "INSERT INTO link_days SELECT link_id, at, sum(clicks), sum(bot_clicks), max(mark) FROM "
        "clicks_by_day FINAL WHERE {} GROUP BY link_id, at",
        during({whole}, values));
    client.run(sql, values, Pace::slow);
    settled.push_back({MarkKind::day, milliseconds_of(day), 0, state.mark});
  }
  raise_marks(client, settled);
  return !settled.empty();
}

/// Deletes the rows of the links that were erased at `erased_at`. Their roll-ups for the quarter hour and the
/// day of the erasure go too, and are rebuilt from the clicks after it.
void delete_rows(Client& client, Instant erased_at) {
  for (const std::string_view table : tables_of_clicks) {
    Parameters values;
    const std::string sql = fmt::format(
        "DELETE FROM {0} WHERE at <= {1} AND link_id IN (SELECT link_id FROM erasures WHERE erased_at = {1})",
        table, values.time(erased_at));
    client.run(sql, values, Pace::slow);
  }
  mark_changed(client, {std::chrono::floor<QuarterHours>(erased_at)});
}

}  // namespace

/// A table's TTL outlasts its retention by two days, so that a day is sealed before its raw clicks go. Rows
/// that arrived late get time to be rolled up.
void apply_retention(Client& client, const Retention& retention) {
  for (const Grain grain : tiers) {
    const std::string wanted = fmt::format(
        "greatest(toDate(at) + {}, toDate(received_at) + {})",
        std::min<std::int64_t>(span_of(retention, grain).count() + 3, 20'000), least_raw_days.count() + 3);
    Parameters values;
    const std::string sql = fmt::format(
        "SELECT count() FROM system.tables WHERE database = currentDatabase() AND name = {} AND "
        "position(engine_full, {}) > 0",
        values.add("String", std::string(table_of(grain))), values.add("String", wanted));
    // A TTL cannot be a parameter, so it goes into the statement's text.
    if (client.run(sql, values).read<std::uint64_t>() == 0)
      client.run(fmt::format("ALTER TABLE {} MODIFY TTL {}", table_of(grain), wanted), {}, Pace::slow);
  }
}

bool roll_up_step(Client& client, Instant now) {
  return std::ranges::any_of(Marks::read(client).days, [&](const auto& day) {
    return !day.second.is_rolled_up && roll_up_day(client, day.first, day.second, now);
  });
}

void age(Client& client, const Retention& retention, Instant now, bool may_seal) {
  const Marks marks = Marks::read(client);
  std::vector<MarkRow> rows;
  for (const Grain grain : tiers) {
    if (const Day first = retention.first_day(grain, now);
        first > marks.horizons.at(static_cast<std::size_t>(grain)))
      rows.push_back({MarkKind::horizon, static_cast<std::int64_t>(grain), milliseconds_of(first)});
  }
  for (const auto& [day, state] : marks.days) {
    if (may_seal && state.is_rolled_up && day < day_of(now) - span_of(retention, Grain::raw) &&
        !marks.sealed_days.contains(day))
      rows.push_back({MarkKind::sealed_day, milliseconds_of(day)});
  }
  raise_marks(client, rows);
}

void erase_links(Client& client, const std::vector<LinkId>& links, Instant now) {
  if (links.empty()) return;
  RowWriter rows;
  for (const LinkId link : links) rows.write(now, link, std::uint8_t{1});
  client.insert("erasures (erased_at, link_id, pass)", rows.bytes);
  delete_rows(client, now);
}

bool finish_an_erasure(Client& client) {
  RowReader due = client.run(
      "SELECT erased_at FROM erasures FINAL WHERE pass = 1 AND received_at < now() - INTERVAL 2 MINUTE LIMIT "
      "1");
  if (!due.has_more()) return false;
  const auto erased_at = due.read<Instant>();
  delete_rows(client, erased_at);
  for (const std::string_view table : tables_of_clicks)
    client.run(fmt::format("ALTER TABLE {} APPLY DELETED MASK", table), {}, Pace::slow);
  Parameters values;
  const std::string sql =
      "INSERT INTO erasures (erased_at, link_id, pass) SELECT erased_at, link_id, 2 FROM erasures WHERE "
      "erased_at = " +
      values.time(erased_at);
  client.run(sql, values);
  mark_changed(client, {std::chrono::floor<QuarterHours>(erased_at)});
  return true;
}

Result<> refresh_totals(Client& client, const std::function<Result<>(std::vector<LinkTotals>)>& keep) {
  constexpr std::size_t links_at_once = 20'000;
  // A row's `received_at` is from when its insert began, which may be this long before its mark.
  constexpr Seconds longest_insert{90};
  Marks marks = Marks::read(client);
  if (marks.totals_marked <= marks.totals_settled) return Done{};

  // Totals outlast all retention, so the horizons are ignored, and `link_days` stands in for `clicks_by_day`.
  marks.horizons = {};
  Sources sources = choose_sources(marks, {Instant(), Instant::max()}, Grain::day);
  std::vector<Period> whole_days = std::exchange(sources.back(), {});
  whole_days.insert(whole_days.begin(), {Instant(), Instant(days(1))});
  Parameters values;
  const std::string since = values.time(Instant(Milliseconds(marks.totals_settled / 1000)) - longest_insert);
  const std::string sql =
      fmt::format(R"(
      WITH changed AS (
        SELECT DISTINCT link_id FROM clicks WHERE received_at >= {0} AND run != 0
        UNION ALL SELECT link_id FROM erasures WHERE received_at >= {0})
      SELECT link_id, sum(clicks), sum(bot_clicks) FROM (
        SELECT link_id, toUInt64(0) AS clicks, toUInt64(0) AS bot_clicks FROM changed
        UNION ALL SELECT link_id, clicks, bot_clicks FROM link_days FINAL WHERE {1} AND link_id IN changed {2})
      GROUP BY link_id ORDER BY link_id)",
                  since, during(whole_days, values),
                  is_empty(sources) ? ""
                                    : fmt::format("UNION ALL SELECT link_id, clicks, bot_clicks FROM ({})",
                                                  select_rows(sources, "link_id IN changed", values)));

  for (RowReader rows = client.run(sql, values, Pace::slow); rows.has_more();) {
    std::vector<LinkTotals> part;
    while (rows.has_more() && part.size() < links_at_once)
      part.push_back({rows.read<LinkId>(), {rows.read<std::uint64_t>(), rows.read<std::uint64_t>()}});
    TRY(keep(std::move(part)));
  }
  raise_marks(client, {{MarkKind::totals, 0, 0, marks.totals_marked}});
  return Done{};
}

}  // namespace linnet::clickhouse
