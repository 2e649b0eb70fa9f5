#include "clicks/stats/tally.hpp"

namespace linnet {
namespace {

std::uint32_t minute_of(Instant time, Day day) {
  constexpr std::uint32_t last = 24 * 60 - 1;
  return std::min(static_cast<std::uint32_t>((time - day).count()) / 60'000, last);
}

}  // namespace

Tally::Tally(const StatsQuery& query) : query_(query) { stats_.series.resize(query.buckets.size()); }

void Tally::start(Day day) {
  if (day_ != day) end_day();
  day_ = day;
}

void Tally::use(const Dictionary& dictionary) {
  if (std::exchange(dictionary_, &dictionary) == &dictionary) return;
  for (const Trait trait : all_traits) by_index_[trait].resize(dictionary.values(trait).size());
}

void Tally::end_segment() {
  const Dictionary* const dictionary = std::exchange(dictionary_, nullptr);
  if (dictionary == nullptr) return;
  for (const Trait trait : all_traits) {
    breakdowns_.add(trait, dictionary->values(trait), by_index_[trait]);
    by_index_[trait].clear();
  }
}

void Tally::add(const Click& click, const Labels& labels) {
  (click.is_bot ? bot_minutes_ : minutes_).add(minute_of(click.at, day_), click.weight);
  if (!click.is_bot) visitors_.add(click.visitor);
  if (query_.depth == Depth::series) return;
  for (const Trait trait : all_traits) {
    if (click.is_bot == (trait == Trait::bot_kind))
      breakdowns_.add(trait, labels.text(click.traits[trait]), click.weight);
  }
}

void Tally::add(const ClickColumns& block, RowList rows) {
  if (block.bots.bound() != 0) {
    RowList bots = rows;
    bots.keep([column = block.bots](std::size_t row) { return column[row] != 0; });
    rows.keep([column = block.bots](std::size_t row) { return column[row] == 0; });
    for (const std::size_t row : bots) bot_minutes_.add(minute_of(block.at(row), day_), block.weights[row]);
    add_values(Trait::bot_kind, block, bots);
  }
  for (const std::size_t row : rows) {
    minutes_.add(minute_of(block.at(row), day_), block.weights[row]);
    visitors_.add(block.visitor(row));
  }
  for (const Trait trait : people_traits) add_values(trait, block, rows);
}

void Tally::add_values(Trait trait, const ClickColumns& block, const RowList& rows) {
  const std::span<std::uint64_t> counts = by_index_[trait];
  if (counts.empty() || rows.empty()) return;
  const PackedColumn values = block.traits[trait];
  const PackedColumn weights = block.weights;
  const auto add = [counts](std::uint64_t index, std::uint64_t weight) {
    if (index < counts.size()) counts[index] += weight;
  };
  if (!weights.is_constant()) {
    for (const std::size_t row : rows) add(values[row], weights[row]);
  } else if (const std::uint64_t weight = weights.bound(); values.is_constant()) {
    add(values.bound(), weight * (rows.end() - rows.begin()));
  } else {
    for (const std::size_t row : rows) add(values[row], weight);
  }
}

void Tally::add(const Sums& sums) {
  for (const auto& [minute, count] : sums.minutes) minutes_.add(minute, count);
  for (const auto& [minute, count] : sums.bot_minutes) bot_minutes_.add(minute, count);
  for (const auto& [gaps, count] : sums.gaps) stats_.gaps.add(static_cast<Gaps>(gaps), count);
  visitors_.merge(sums.visitors);
  for (const Trait trait : all_traits) {
    for (const auto& [index, count] : sums.values[trait]) {
      if (index < by_index_[trait].size()) by_index_[trait][index] += count;
    }
  }
}

void Tally::count_gaps(const ClickColumns& block, const RowList& rows) {
  if (block.gaps.bound() == 0) return;
  for (const std::size_t row : rows) {
    if (block.bots[row] == 0) stats_.gaps.add(static_cast<Gaps>(block.gaps[row]), block.weights[row]);
  }
}

void Tally::end_day() {
  // Visitor hashes change each day, so the days' counts can be summed, which is more exact than one sketch of
  // all days.
  stats_.unique_visitors += std::exchange(visitors_, {}).count();
  const std::vector<Instant>& buckets = query_.buckets;
  const auto place = [&](Counts<std::uint32_t>& minutes, std::uint64_t ClickTotals::* field) {
    for (const auto& [minute, count] : minutes.take()) {
      const auto next =
          std::upper_bound(buckets.begin() + 1, buckets.end(), day_ + std::chrono::minutes(minute));
      stats_.series[next - buckets.begin() - 1].*field += count;
      stats_.totals.*field += count;
    }
  };
  place(minutes_, &ClickTotals::clicks);
  place(bot_minutes_, &ClickTotals::bot_clicks);
}

Stats Tally::finish() {
  end_day();
  stats_.unique_visitors = std::min(stats_.unique_visitors, stats_.totals.clicks);
  breakdowns_.write_to(stats_);
  return std::move(stats_);
}

}  // namespace linnet
