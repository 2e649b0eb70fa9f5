#include "backends/sql/clicks/fold.hpp"

#include "backends/sql/clicks/misses.hpp"
#include "base/async/thread_pool.hpp"
#include "clicks/stats/roll_up.hpp"

namespace linnet::sql {
namespace {

void drop_erased(Connection& connection, ClickBatch& batch) {
  if (batch.clicks.empty()) return;
  absl::flat_hash_map<LinkId, Instant> erased_at;
  Query rows = connection.query("SELECT link_id, erased_at FROM erasures WHERE erased_at >= ?",
                                std::ranges::min_element(batch.clicks, {}, &Click::at)->at);
  while (rows.next()) {
    const auto link = rows.read<LinkId>();
    erased_at[link] = rows.read<Instant>();
  }
  if (erased_at.empty()) return;
  const auto is_erased = [&](const auto& row) {
    const auto erasure = erased_at.find(row.link.id);
    return erasure != erased_at.end() && row.at <= erasure->second;
  };
  std::erase_if(batch.clicks, is_erased);
  std::erase_if(batch.sketches, is_erased);
}

/// Removes and returns the rows that are not of `day`.
template <class Row>
std::vector<Row> take_other_days(std::vector<Row>& rows, Day day) {
  const Period period{day, day + std::chrono::days(1)};
  const auto is_of_day = [&](const Row& row) { return period.contains(row.at); };
  if (std::ranges::all_of(rows, is_of_day)) return {};
  const auto others = std::ranges::stable_partition(rows, is_of_day);
  std::vector<Row> taken(std::make_move_iterator(others.begin()), std::make_move_iterator(others.end()));
  rows.erase(others.begin(), others.end());
  return taken;
}

}  // namespace

std::uint64_t read_fold_mark(Connection& connection, std::uint64_t run) {
  return connection.single<std::uint64_t>("SELECT sequence FROM fold_marks WHERE run = ?", run).value_or(0);
}

std::uint64_t fold_shipment(const Segments& segments, const Totals& totals, const Shipment& shipment) {
  constexpr std::size_t usual_click_bytes = 9;
  Connection& connection = segments.connection();
  std::uint64_t mark = read_fold_mark(connection, shipment.run);
  ClickBatch batch;
  std::size_t bytes = 0;
  for (const Shipment::Batch& one : shipment.batches) bytes += one.bytes.size();
  batch.clicks.reserve(bytes / usual_click_bytes);
  for (const Shipment::Batch& one : shipment.batches) {
    if (one.sequence <= mark) continue;
    mark = one.sequence;
    give_way();
    if (batch.append(one.bytes)) continue;
    segments.report_damage();
    connection.execute("INSERT INTO unread_batches VALUES (?, ?, ?) ON CONFLICT DO NOTHING", shipment.run,
                       one.sequence, Blob{one.bytes});
  }
  connection.execute("INSERT INTO fold_marks VALUES (?1, ?2) ON CONFLICT (run) DO UPDATE SET sequence = ?2",
                     shipment.run, mark);
  const std::uint64_t count = batch.weight();

  add_misses(connection, batch.misses);
  drop_erased(connection, batch);
  sort_by_link(batch);
  totals.add(batch.clicks);
  while (!batch.clicks.empty()) {
    const Day day = day_of(batch.clicks.front().at);
    std::vector<Click> later_clicks = take_other_days(batch.clicks, day);
    std::vector<SketchRow> later_sketches = take_other_days(batch.sketches, day);
    segments.write(batch, Grain::raw);
    batch.clicks = std::move(later_clicks);
    batch.sketches = std::move(later_sketches);
  }
  return count;
}

}  // namespace linnet::sql
