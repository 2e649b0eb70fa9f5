#include "backends/sql/clicks/segment_reader.hpp"

#include "base/async/thread_pool.hpp"

namespace linnet::sql {
namespace {

Query read_block(const Segments& segments, const Block& block) {
  give_way();
  return segments.connection().query("SELECT batch FROM blocks WHERE id = ?", block.id);
}

}  // namespace

const Dictionary* SegmentReader::dictionary() {
  if (!std::exchange(has_read_dictionary_, true)) {
    Query row =
        segments_.connection().query("SELECT labels FROM dictionaries WHERE segment_id = ?", segment_.id);
    if (row.next()) dictionary_ = Dictionary::decode(row.read<std::string_view>());
    if (!dictionary_) segments_.report_damage();
  }
  return dictionary_ ? &*dictionary_ : nullptr;
}

void SegmentReader::narrow(const ClickFilter& filter, const ClickColumns& block, RowList& rows) {
  if (filter.empty()) return;
  if (!filter_ && dictionary() != nullptr) filter_.emplace(filter, *dictionary());
  if (filter_) {
    filter_->narrow(block, rows);
  } else {
    rows.keep([](std::size_t) { return false; });
  }
}

void SegmentReader::scan(const Scope& scope, const Period& period, const Receiver& receiver) {
  for (const Block& block : segments_.blocks(segment_, scope.links)) scan(block, scope, period, receiver);
}

void SegmentReader::scan(const Block& block, const Scope& scope, const Period& period,
                         const Receiver& receiver) {
  if (block.latest < period.from || block.earliest >= period.to) return;
  Query row = read_block(segments_, block);
  if (!row.next()) return;
  const auto bytes = row.read<std::string_view>();
  if (const std::optional<ClickColumns> columns = ClickColumns::open(bytes)) {
    RowList rows(*columns, scope, period);
    if (!rows.empty()) receiver.columns(*columns, rows);
    return;
  }
  ClickBatch batch;
  append(bytes, gaps_of_unmarked(), batch);
  const auto is_outside = [&](const auto& one) {
    return !period.contains(one.at) || !scope.covers(one.link);
  };
  std::erase_if(batch.clicks, is_outside);
  std::erase_if(batch.sketches, is_outside);
  receiver.batch(batch);
}

bool SegmentReader::load(const Block& block, ClickBatch& batch) {
  Query stored = read_block(segments_, block);
  if (!stored.next()) return true;
  const auto bytes = stored.read<std::string_view>();
  const std::optional<ClickColumns> columns = ClickColumns::open(bytes);
  if (!columns) return append(bytes, gaps_of_unmarked(), batch);
  const Dictionary* const texts = dictionary();
  if (texts == nullptr) return false;

  for (std::size_t row = 0; row < columns->size; ++row)
    batch.clicks.push_back(columns->bare_click<Label>(row));
  const std::span<Click> clicks = std::span(batch.clicks).last(columns->size);
  for (const Trait trait : all_traits) {
    const PackedColumn column = columns->traits[trait];
    if (column.bound() == 0) continue;
    std::vector<Label>& labels = labels_[trait];
    labels.resize(texts->values(trait).size());
    for (std::size_t row = 0; row < clicks.size(); ++row) {
      const std::uint64_t index = column[row];
      if (index == 0 || index >= labels.size()) continue;
      if (labels[index] == Label{}) labels[index] = batch.labels.of(texts->values(trait)[index]);
      clicks[row].traits[trait] = labels[index];
    }
  }
  return true;
}

bool SegmentReader::load_early_overview(std::string_view bytes, ClickBatch& batch) const {
  return append(bytes, gap::of_early_roll_up, batch);
}

bool SegmentReader::append(std::string_view bytes, Gaps gaps, ClickBatch& batch) const {
  const std::size_t clicks = batch.clicks.size();
  const std::size_t sketches = batch.sketches.size();
  if (!batch.append(bytes)) {
    segments_.report_damage();
    return false;
  }
  const auto mark = [gaps](auto& row) {
    if (gaps == 0 || (row.gaps & gap::rolled_up) != 0) return;
    row.gaps = gaps;
    // Most of an early roll-up's bots have no traits, so none is given a kind.
    row.traits[Trait::bot_kind] = {};
  };
  std::ranges::for_each(std::span(batch.clicks).subspan(clicks), mark);
  std::ranges::for_each(std::span(batch.sketches).subspan(sketches), mark);
  return true;
}

}  // namespace linnet::sql
