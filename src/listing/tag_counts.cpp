#include "listing/tag_counts.hpp"

#include "base/text/text.hpp"

namespace linnet::listing {

void TagCounts::add(const Chunk& chunk, const RowSet& rows, std::span<const ClickTotals> totals) {
  for (std::size_t tag = 0; tag < chunk.tags.keys.size(); ++tag) {
    TagCount here;
    for (const Row row : chunk.tags.rows_of(tag)) {
      if (!rows.has(row)) continue;
      ++here.links;
      if (!totals.empty()) here.totals.add(totals[row]);
    }
    if (here.links == 0) continue;
    TagCount& sum = by_spelling_[std::string(chunk.tags.keys[tag])];
    sum.links += here.links;
    sum.totals.add(here.totals);
  }
}

std::vector<TagCount> TagCounts::all() const {
  std::vector<TagCount> tags;
  std::string_view last_key;
  std::uint64_t most = 0;
  for (const auto& [form, count] : by_spelling_) {
    const auto [key, spelling] = cut(form, '\n');
    if (std::exchange(last_key, key) != key || tags.empty()) {
      tags.emplace_back();
      most = 0;
    }
    if (count.links > most) tags.back().tag = spelling;
    most = std::max(most, count.links);
    tags.back().links += count.links;
    tags.back().totals.add(count.totals);
  }
  return tags;
}

}  // namespace linnet::listing
