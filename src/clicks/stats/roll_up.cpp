#include "clicks/stats/roll_up.hpp"

#include <algorithm>
#include <map>

#include "base/async/thread_pool.hpp"
#include "clicks/stats/counts.hpp"

namespace linnet {
namespace {

/// Assigns the traits' values to a row that has only a time and a weight, and adds it to `dealt`. The row is
/// split wherever a value's count runs out.
void deal(Click row, ByTrait<std::vector<Counts<Label>::Entry>> values, std::vector<Click>& dealt) {
  ByTrait<std::size_t> next;
  for (std::uint64_t left = row.weight; left > 0; left -= row.weight) {
    row.weight = left;
    for (const Trait trait : all_traits) row.weight = std::min(row.weight, values[trait][next[trait]].count);
    for (const Trait trait : all_traits) {
      auto& [label, count] = values[trait][next[trait]];
      row.traits[trait] = label;
      count -= row.weight;
      if (count == 0) ++next[trait];
    }
    dealt.push_back(row);
  }
}

/// Permutes in place, so that `clicks[i]` becomes the click that was at `sources[i]`. Each cycle of the
/// permutation is followed some steps at a time, so that the clicks' waits for memory overlap. Each step
/// depends on the previous read of `sources`, so the indexes are 32 bits, to fit the CPU's cache.
void rearrange(std::span<Click> clicks, std::vector<std::uint32_t> sources) {
  std::array<std::uint32_t, 16> steps{};
  std::size_t rounds = 0;
  for (std::uint32_t start = 0; start < sources.size(); ++start) {
    if (sources[start] == start) continue;
    const Click first = clicks[start];
    std::uint32_t place = start;
    for (std::uint32_t next = std::exchange(sources[start], start); next != start;) {
      std::size_t count = 0;
      for (; count < steps.size() && next != start; ++count) {
        steps[count] = next;
        __builtin_prefetch(&clicks[next]);
        __builtin_prefetch(&clicks[next].traits[Trait::region]);
        __builtin_prefetch(&clicks[next].gaps);
        next = std::exchange(sources[steps[count]], steps[count]);
      }
      for (const std::uint32_t source : std::span(steps).first(count))
        clicks[std::exchange(place, source)] = clicks[source];
      if (++rounds % 256 == 0) give_way();
    }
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

/// What the rows of one roll-up have in common, beside their link and their window of time.
struct Cell {
  static Cell of(const ByTrait<Label>& traits, Gaps gaps, bool is_bot, Grain grain) {
    Cell cell{static_cast<Gaps>(gaps | gap::rolled_up | (grain >= Grain::day ? gap::no_cells : 0)), is_bot};
    cell.traits[Trait::bot_kind] = traits[Trait::bot_kind];
    if ((cell.gaps & gap::no_cells) != 0) return cell;
    for (const Trait trait : cell_traits) cell.traits[trait] = traits[trait];
    return cell;
  }

  bool operator<(const Cell& other) const {
    return std::tie(gaps, is_bot, traits.values) < std::tie(other.gaps, other.is_bot, other.traits.values);
  }

  Gaps gaps = 0;
  bool is_bot = false;
  ByTrait<Label> traits;
};

struct CellRows {
  std::vector<const Click*> clicks;
  std::vector<const SketchRow*> sketches;
};

/// Makes roll-ups, and adds their rows to a batch.
class RollUps {
 public:
  explicit RollUps(ClickBatch& batch) : batch_(batch) {}

  void add(const LinkRef& link, Instant at, const Cell& cell, const CellRows& rows) {
    // Up to this many rows are kept as they are, since a roll-up and a sketch would take more room.
    constexpr std::size_t few = 4;
    if (rows.sketches.empty() && rows.clicks.size() <= few) {
      for (const Click* const click : rows.clicks) {
        Click& kept = batch_.clicks.emplace_back(*click);
        kept.at = at;
        kept.gaps = cell.gaps;
      }
      return;
    }
    Click sum{link, at, 0, {}, cell.is_bot, {}, cell.gaps};
    VisitorSketch visitors;
    for (const SketchRow* const sketch : rows.sketches) visitors.merge(sketch->visitors);
    for (const Click* const click : rows.clicks) {
      sum.weight += click->weight;
      const ByTrait<Label>& traits = cell.is_bot ? cell.traits : click->traits;
      for (const Trait trait : all_traits) values_[trait].add(traits[trait], click->weight);
      if (!cell.is_bot) visitors.add(click->visitor);
    }
    ByTrait<std::vector<Counts<Label>::Entry>> values;
    for (const Trait trait : all_traits)
      values[trait] = take_largest(values_[trait], batch_.labels, most_values_in_roll_up);
    deal(sum, std::move(values), batch_.clicks);
    if (!visitors.empty()) batch_.sketches.push_back({link, at, std::move(visitors), cell.traits, cell.gaps});
  }

 private:
  ClickBatch& batch_;
  ByTrait<Counts<Label>> values_;
};

}  // namespace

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

void roll_up(ClickBatch& batch, Grain grain) {
  const auto group_of = [grain](const auto& row) {
    return std::tuple(row.link.id, row.link.workspace, coarsen(row.at, grain));
  };
  const std::vector<Click> old_clicks = std::exchange(batch.clicks, {});
  const std::vector<SketchRow> old_sketches = std::exchange(batch.sketches, {});
  std::span<const Click> clicks = old_clicks;
  std::span<const SketchRow> sketches = old_sketches;
  RollUps roll_ups(batch);

  while (!clicks.empty() || !sketches.empty()) {
    const bool click_is_next =
        sketches.empty() || (!clicks.empty() && group_of(clicks[0]) <= group_of(sketches[0]));
    const LinkRef link = click_is_next ? clicks[0].link : sketches[0].link;
    const auto group = click_is_next ? group_of(clicks[0]) : group_of(sketches[0]);
    const auto belongs = [&](const auto& row) { return group_of(row) == group; };
    std::map<Cell, CellRows> cells;
    for (const Click& click : take_while(clicks, belongs))
      cells[Cell::of(click.traits, click.gaps, click.is_bot, grain)].clicks.push_back(&click);
    for (const SketchRow& sketch : take_while(sketches, belongs))
      cells[Cell::of(sketch.traits, sketch.gaps, false, grain)].sketches.push_back(&sketch);

    for (const auto& [cell, rows] : cells) roll_ups.add(link, std::get<Instant>(group), cell, rows);
  }
}

}  // namespace linnet
