#include "backends/clickhouse/move_history.hpp"

#include "backends/clickhouse/intake.hpp"
#include "backends/clickhouse/sources.hpp"
#include "backends/clickhouse/upkeep.hpp"

namespace linnet::clickhouse {
namespace {

using Sums = absl::flat_hash_map<LinkId, ClickTotals>;

bool is_all_there(Client& client, std::uint64_t segment, const ClickBatch& batch) {
  if (batch.clicks.empty()) return true;
  Parameters values;
  const Day day = day_of(batch.clicks.front().at);
  const std::string sql = fmt::format(
      "SELECT count(), sum(weight) FROM clicks FINAL WHERE at >= {} AND at < {} AND run = 0 AND sequence = "
      "{}",
      values.time(day), values.time(day + std::chrono::days(1)), values.number(segment));
  RowReader row = client.run(sql, values, Pace::slow);
  return row.read<std::uint64_t>() == batch.clicks.size() + batch.sketches.size() &&
         row.read<std::uint64_t>() == batch.weight();
}

/// Copies the part of each link's total that no segment accounts for, because those clicks have aged out.
Result<> copy_remainders(SegmentStore& near, Client& client, const Sums& copied) {
  TRY(near.settle_totals().wait());
  for (LinkId first{};;) {
    TRY_ASSIGN(const auto totals, near.totals_from(first).wait());
    if (totals.empty()) return Done{};
    RowWriter rows;
    for (const auto& [link, all] : totals) {
      const auto found = copied.find(link);
      const ClickTotals known = found == copied.end() ? ClickTotals() : found->second;
      const ClickTotals rest{all.clicks - std::min(all.clicks, known.clicks),
                             all.bot_clicks - std::min(all.bot_clicks, known.bot_clicks)};
      if (rest != ClickTotals()) rows.write(link, Instant(), rest.clicks, rest.bot_clicks);
    }
    client.insert("link_days (link_id, at, clicks, bot_clicks)", rows.bytes);
    first = LinkId{static_cast<std::uint64_t>(totals.back().link) + 1};
  }
}

/// Deletes what an unfinished move copied. Segments may have been merged since, which gives their clicks
/// other event ids, so the clicks would count twice.
void clear_leftovers(Client& client, std::int64_t moved_through) {
  Parameters values;
  const std::string leftovers = "run = 0 AND sequence > " + values.number(moved_through);
  std::set<Instant> quarters;
  std::vector<Period> days;
  for (RowReader rows = client.run(
           fmt::format("SELECT DISTINCT toInt64(toDate(at)) AS day FROM clicks WHERE {} ORDER BY day",
                       leftovers),
           values, Pace::slow);
       rows.has_more();) {
    const Day day{std::chrono::days(rows.read<std::int64_t>())};
    days.push_back({day, day + std::chrono::days(1)});
    for (Instant start = day; start < days.back().to; start += QuarterHours(1)) quarters.insert(start);
  }
  if (days.empty()) return;
  client.run("DELETE FROM clicks WHERE " + leftovers, values, Pace::slow);
  for (const std::string_view table : std::span(tables_of_clicks).subspan(1)) {
    Parameters times;
    const std::string sql = fmt::format("DELETE FROM {} WHERE {}", table, during(days, times));
    client.run(sql, times, Pace::slow);
  }
  mark_changed(client, quarters);
}

Result<> move_segments(SegmentStore& near, Client& client, const ShowProgress& progress) {
  TRY_ASSIGN(const auto segments, near.segment_ids().wait());
  if (segments.empty()) return Done{};
  const Marks marks = Marks::read(client);
  clear_leftovers(client, marks.moved_through);

  Sums copied;
  for (std::size_t done = 0; const std::uint64_t segment : segments) {
    TRY_ASSIGN(const ClickBatch batch, near.read_segment(segment).wait());
    Intake intake;
    for_each_event(batch, 0, segment, std::bind_front(&Intake::add, &intake));
    for (const Click& click : batch.clicks) copied[click.link.id].add(click);
    if (const std::uint64_t too_late = intake.store(client); !is_all_there(client, segment, batch)) {
      return unavailable("{}, so the history was kept where it is.",
                         too_late > 0 ? "Some of it is of a day that ClickHouse has sealed"
                                      : "ClickHouse did not give back all that was copied");
    }
    progress("Copying and verifying clicks", ++done, segments.size());
  }
  // If the totals have ever been refreshed from ClickHouse, it has the remainders already.
  if (marks.totals_settled == 0) {
    TRY(copy_remainders(near, client, copied));
  }
  // Rolls up now, since old raw rows soon expire and the server may not start for a while.
  while (roll_up_step(client, SystemClock().now())) {
  }
  TRY_ASSIGN(const auto now_there, near.segment_ids().wait());
  if (now_there != segments)
    return invalid(
        "A node without clickhouse.url is still counting clicks. Give it that setting, and move again.");
  raise_marks(client, {{MarkKind::moved, 0, static_cast<std::int64_t>(segments.back())}});
  return near.remove_segments(segments).wait();
}

}  // namespace

Result<> move_history(SegmentStore& near, Client& client, const ShowProgress& progress) {
  return guarded([&] { return move_segments(near, client, progress); });
}

}  // namespace linnet::clickhouse
