#include "clicks/stats/roll_up.hpp"

#include <algorithm>

#include "base/async/thread_pool.hpp"

namespace linnet {
namespace {

/// Assigns the traits' values to rows that have only times and weights. A row is split where a value's count
/// runs out.
std::vector<Click> deal(const std::vector<Click>& rows, ByTrait<std::vector<Counts<Label>::Entry>> values) {
  std::vector<Click> dealt;
  ByTrait<std::size_t> next;
  for (Click row : rows) {
    for (std::uint64_t left = row.weight; left > 0; left -= row.weight) {
      row.weight = left;
      for (const Trait trait : all_traits)
        row.weight = std::min(row.weight, values[trait][next[trait]].count);
      for (const Trait trait : all_traits) {
        auto& [label, count] = values[trait][next[trait]];
        row.traits[trait] = label;
        count -= row.weight;
        if (count == 0) ++next[trait];
      }
      dealt.push_back(row);
    }
  }
  return dealt;
}

/// Permutes in place, so that `clicks[i]` becomes the click that was at `sources[i]`. Each step depends on
/// the previous read of `sources`, so the indexes are 32 bits, to fit the CPU's cache.
void rearrange(std::span<Click> clicks, std::vector<std::uint32_t> sources) {
  std::size_t moves = 0;
  for (std::uint32_t start = 0; start < sources.size(); ++start) {
    const Click first = clicks[start];
    std::uint32_t place = start;
    while (sources[place] != start) {
      const std::uint32_t source = std::exchange(sources[place], place);
      clicks[std::exchange(place, source)] = clicks[source];
      if (++moves % 4096 == 0) give_way();
    }
    sources[place] = place;
    clicks[place] = first;
  }
}

/// A stable sort by link alone, eleven bits at a time. Ids are dense, so that takes two or three passes.
void radix_sort(std::vector<Click>& clicks) {
  constexpr unsigned digit_bits = 11;
  struct Key {
    std::uint64_t link;
    std::uint32_t index;
  };
  std::vector<Key> keys;
  keys.reserve(clicks.size());
  std::uint64_t varying = 0;
  for (std::uint32_t i = 0; i < clicks.size(); ++i) {
    keys.push_back({static_cast<std::uint64_t>(clicks[i].link.id), i});
    varying |= keys[i].link ^ keys.front().link;
  }
  if (varying == 0) return;

  std::vector<Key> spare(keys.size());
  for (unsigned shift = 0; shift < 64 && varying >> shift != 0; shift += digit_bits) {
    std::array<std::size_t, 1U << digit_bits> starts{};
    const auto start_of = [&](const Key& key) -> auto& {
      return starts[(key.link >> shift) % starts.size()];
    };
    for (const Key& key : keys) ++start_of(key);
    std::size_t sum = 0;
    for (std::size_t& start : starts) sum += std::exchange(start, sum);
    for (const Key& key : keys) spare[start_of(key)++] = key;
    keys.swap(spare);
    give_way();
  }
  spare = std::vector<Key>();
  std::vector<std::uint32_t> sources(keys.size());
  std::ranges::transform(keys, sources.begin(), &Key::index);
  rearrange(clicks, std::move(sources));
}

}  // namespace

std::vector<Click> RollUp::take_times(Counts<std::uint32_t>& minutes, const LinkRef& link) const {
  std::vector<Click> rows;
  for (const auto& [minute, count] : minutes.take()) {
    const Instant at = coarsen(day_ + std::chrono::minutes(minute), grain_);
    if (rows.empty() || rows.back().at != at) rows.push_back({link, at, 0});
    rows.back().weight += count;
  }
  return rows;
}

RollUp::Rows RollUp::take(const LinkRef& link, Instant at) {
  ByTrait<std::vector<Counts<Label>::Entry>> values;
  for (const Trait trait : all_traits) values[trait] = take_largest(traits_[trait], *labels_, most_values);
  Rows rows{deal(take_times(minutes_, link), std::move(values))};
  for (Click& row : take_times(bot_minutes_, link)) {
    row.is_bot = true;
    rows.clicks.push_back(row);
  }
  if (!visitors_.empty()) rows.sketches.push_back({link, at, std::exchange(visitors_, {})});
  return rows;
}

void sort_by_link(ClickBatch& batch) {
  radix_sort(batch.clicks);
  // A link's clicks mostly arrive in order of time. Those of one that has moved stay apart, by workspace.
  const auto order = [](const auto& row) { return std::tuple(row.link.id, row.link.workspace, row.at); };
  for (auto first = batch.clicks.begin(); first != batch.clicks.end();) {
    const auto last = std::find_if(first, batch.clicks.end(),
                                   [&](const Click& click) { return click.link.id != first->link.id; });
    if (!std::ranges::is_sorted(first, last, {}, order)) std::ranges::sort(first, last, {}, order);
    first = last;
  }
  std::ranges::sort(batch.sketches, {}, order);
}

void roll_up(ClickBatch& batch, Day day, Grain grain) {
  // A group of up to this many rows is kept as it is, since a roll-up and a sketch would take more room.
  constexpr std::size_t few = 4;
  const auto group_of = [period = std::max(grain, Grain::quarter_hour)](const auto& row) {
    return std::tuple(row.link.id, row.link.workspace, coarsen(row.at, period));
  };
  const RollUp::Rows before{std::exchange(batch.clicks, {}), std::exchange(batch.sketches, {})};
  std::span<const Click> clicks = before.clicks;
  std::span<const SketchRow> sketches = before.sketches;
  RollUp sums(batch.labels, day, grain);

  while (!clicks.empty() || !sketches.empty()) {
    const bool click_is_next =
        sketches.empty() || (!clicks.empty() && group_of(clicks[0]) <= group_of(sketches[0]));
    const LinkRef link = click_is_next ? clicks[0].link : sketches[0].link;
    const auto group = click_is_next ? group_of(clicks[0]) : group_of(sketches[0]);
    const auto belongs = [&](const auto& row) { return group_of(row) == group; };
    const auto its_clicks = take_while(clicks, belongs);
    const auto its_sketches = take_while(sketches, belongs);

    if (its_sketches.empty() && its_clicks.size() <= few) {
      for (const Click& click : its_clicks) batch.clicks.emplace_back(click).at = coarsen(click.at, grain);
      continue;
    }
    for (const Click& click : its_clicks) sums.add(click);
    for (const SketchRow& sketch : its_sketches) sums.add(sketch);
    RollUp::Rows rows = sums.take(link, std::get<Instant>(group));
    std::ranges::stable_sort(rows.clicks, {}, &Click::at);
    std::ranges::copy(rows.clicks, std::back_inserter(batch.clicks));
    std::ranges::move(rows.sketches, std::back_inserter(batch.sketches));
  }
}

}  // namespace linnet
