#include "backends/clickhouse/marks.hpp"

#include <algorithm>

namespace linnet::clickhouse {

Marks Marks::read(Client& client) {
  Parameters values;
  const std::string sql = fmt::format(R"(
      SELECT kind, at, toInt64(max(marked)) AS its_mark, toInt64(max(settled)) AS its_settled FROM marks
      GROUP BY kind, at HAVING kind != {} OR its_mark > its_settled)",
                                      values.number(MarkKind::quarter_hour));
  Marks marks;
  for (RowReader rows = client.run(sql, values); rows.has_more();) {
    const MarkRow row{rows.read<MarkKind>(), rows.read<std::int64_t>(), rows.read<std::int64_t>(),
                      rows.read<std::int64_t>()};
    const Instant at{Milliseconds(row.at)};
    switch (row.kind) {
      case MarkKind::quarter_hour: marks.days[day_of(at)].open_quarters[at] = row.marked; break;
      case MarkKind::day:
        marks.days[day_of(at)].mark = row.marked;
        marks.days[day_of(at)].is_rolled_up = row.settled >= row.marked;
        break;
      case MarkKind::sealed_day: marks.sealed_days.insert(day_of(at)); break;
      case MarkKind::horizon: marks.horizons.at(row.at) = day_of(Instant(Milliseconds(row.marked))); break;
      case MarkKind::moved: marks.moved_through = row.marked; break;
      case MarkKind::totals:
        marks.totals_marked = row.marked;
        marks.totals_settled = row.settled;
        break;
    }
  }
  for (const Day day : marks.sealed_days) marks.days[day] = {.is_rolled_up = true};
  return marks;
}

Grain Marks::grain_of(Day day) const {
  return static_cast<Grain>(std::ranges::find_if(horizons, [&](Day first) { return day >= first; }) -
                            horizons.begin());
}

/// A mark is the server's time in microseconds, and it rises even if that clock steps back.
void mark_changed(Client& client, const std::set<Instant>& quarters) {
  if (quarters.empty()) return;
  const auto mark =
      client.run("SELECT toInt64(greatest(toUnixTimestamp64Micro(now64(6)), max(marked) + 1)) FROM marks")
          .read<std::int64_t>();
  std::vector<MarkRow> rows{{MarkKind::totals, 0, mark}};
  for (const Instant quarter : quarters) {
    rows.push_back({MarkKind::quarter_hour, milliseconds_of(quarter), mark});
    rows.push_back({MarkKind::day, milliseconds_of(day_of(quarter)), mark});
  }
  raise_marks(client, rows);
}

void raise_marks(Client& client, const std::vector<MarkRow>& rows) {
  RowWriter out;
  for (const MarkRow& row : rows) out.write(row.kind, row.at, row.marked, row.settled);
  client.insert("marks (kind, at, marked, settled)", out.bytes);
}

}  // namespace linnet::clickhouse
