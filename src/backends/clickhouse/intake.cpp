#include "backends/clickhouse/intake.hpp"

#include <fmt/ranges.h>

#include "backends/clickhouse/marks.hpp"

namespace linnet::clickhouse {

void Intake::add(const ClickEvent& event) {
  const auto& click = event.click;
  out_.write(click.link.workspace, click.link.id, click.link.domain, click.at, event.id.run,
             event.id.sequence, event.id.item, click.weight, click.is_bot, click.visitor);
  for (const Trait trait : all_traits) out_.write(click.traits[trait]);
  out_.write_size(event.sketch.hashes.size());
  for (const Visitor visitor : event.sketch.hashes) out_.write(visitor);
  out_.write(event.sketch.is_estimate, click.gaps);
  rows_.push_back({click.link.id, click.at, click.weight, out_.bytes.size()});
}

std::uint64_t Intake::store(Client& client) const {
  if (rows_.empty()) return 0;
  Parameters values;
  const Instant earliest = std::ranges::min_element(rows_, {}, &Row::at)->at;
  // No link has the id 0, which stands for a sealed day here.
  const std::string sql = fmt::format(R"(
      SELECT link_id, toUnixTimestamp64Milli(erased_at) FROM erasures WHERE erased_at >= {}
      UNION ALL SELECT 0, at FROM marks WHERE kind = {} AND at >= {})",
                                      values.time(earliest), values.number(MarkKind::sealed_day),
                                      values.number(milliseconds_of(day_of(earliest))));
  absl::flat_hash_map<LinkId, Instant> erased_at;
  std::set<Day> sealed_days;
  for (RowReader bars = client.run(sql, values); bars.has_more();) {
    const auto link = bars.read<LinkId>();
    const auto at = bars.read<Instant>();
    if (link == LinkId{}) sealed_days.insert(day_of(at));
    erased_at[link] = std::max(erased_at[link], at);
  }

  std::string kept;
  kept.reserve(out_.bytes.size());
  std::set<Instant> quarters;
  std::uint64_t too_late = 0;
  for (std::size_t start = 0; const Row& row : rows_) {
    const std::string_view bytes = std::string_view(out_.bytes).substr(start, row.end - start);
    start = row.end;
    if (const auto erasure = erased_at.find(row.link);
        erasure != erased_at.end() && row.at <= erasure->second)
      continue;
    if (sealed_days.contains(day_of(row.at))) {
      too_late += row.weight;
      continue;
    }
    kept += bytes;
    quarters.insert(std::chrono::floor<QuarterHours>(row.at));
  }
  client.insert(fmt::format("clicks (workspace_id, link_id, domain_id, at, run, sequence, item, weight, "
                            "is_bot, visitor, {}, crowd, is_estimate, gaps)",
                            fmt::join(trait_names.values, ", ")),
                kept);
  mark_changed(client, quarters);
  return too_late;
}

MessageCounts store_messages(Client& client, std::span<const StreamMessage> messages) {
  constexpr std::size_t longest_kept = 65536;
  Intake intake;
  const UseEvent add = std::bind_front(&Intake::add, &intake);
  RowWriter rejects;
  MessageCounts counts;
  for (const StreamMessage& message : messages) {
    const Result<> read = read_message(message.bytes, add);
    if (read) continue;
    rejects.write(message.partition, message.offset, read.error().message,
                  message.bytes.substr(0, longest_kept));
    ++counts.rejected;
  }
  client.insert("rejected_messages (partition, offset, cause, message)", rejects.bytes);
  counts.too_late = intake.store(client);
  return counts;
}

}  // namespace linnet::clickhouse
