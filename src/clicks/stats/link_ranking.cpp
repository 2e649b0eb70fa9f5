#include "clicks/stats/link_ranking.hpp"

namespace linnet {
namespace {

struct Cursor {
  VarintReader in;
  std::uint64_t link = 0;
  /// The current link's clicks, or zero once the list has ended.
  std::uint64_t clicks = 0;

  void advance() {
    link += in.read();
    clicks = in.read();
  }
};

/// Calls `use` with each link and its sum, in rising order. Ids are dense, so a range of them at a time is
/// added up in an array that stays in the processor's cache.
template <class Use>
void sweep(const std::vector<std::string>& lists, const Use& use) {
  std::vector<Cursor> cursors;
  cursors.reserve(lists.size());
  for (const std::string& list : lists) cursors.emplace_back(VarintReader(list)).advance();
  std::vector<std::uint64_t> sums(std::size_t{1} << 13);
  while (true) {
    std::erase_if(cursors, [](const Cursor& cursor) { return cursor.clicks == 0; });
    if (cursors.empty()) return;
    const std::uint64_t first = std::ranges::min_element(cursors, {}, &Cursor::link)->link;
    for (Cursor& kept : cursors) {
      Cursor cursor = kept;
      for (; cursor.clicks != 0 && cursor.link - first < sums.size(); cursor.advance())
        sums[cursor.link - first] += cursor.clicks;
      kept = cursor;
    }
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (sums[i] != 0) use(LinkId{first + i}, std::exchange(sums[i], 0));
    }
  }
}

}  // namespace

void LinkRanking::add(std::string_view link_counts) {
  constexpr std::size_t most_bytes = std::size_t{32} << 20;
  if (link_counts.empty()) return;
  lists_.emplace_back(link_counts);
  unmerged_bytes_ += link_counts.size();
  if (unmerged_bytes_ < most_bytes) return;
  LinkCounts merged;
  sweep(lists_, [&](LinkId link, std::uint64_t clicks) { merged.add(link, clicks); });
  lists_ = {std::string(merged.bytes())};
  unmerged_bytes_ = 0;
}

std::vector<Share<LinkId>> LinkRanking::top(std::size_t limit,
                                            const std::optional<std::vector<LinkId>>& among) const {
  std::vector<Share<LinkId>> best;
  std::uint64_t to_beat = 0;
  sweep(lists_, [&](LinkId link, std::uint64_t clicks) {
    if (clicks <= to_beat || (among && !std::ranges::binary_search(*among, link))) return;
    best.insert(std::ranges::upper_bound(best, clicks, std::greater(), &Share<LinkId>::count),
                {link, clicks});
    if (best.size() > limit) best.pop_back();
    if (!best.empty() && best.size() == limit) to_beat = best.back().count;
  });
  return best;
}

void ClicksByLink::merge() {
  VarintWriter out;
  std::size_t count = 0;
  std::uint64_t last = 0;
  sweep(std::exchange(lists_, {}), [&](LinkId link, std::uint64_t clicks) {
    if (count++ % links_in_page == 0) {
      page_index_.emplace_back(link, out.bytes().size());
      last = 0;
    }
    const auto id = static_cast<std::uint64_t>(link);
    out.write(id - std::exchange(last, id));
    out.write(clicks);
  });
  pages_ = out.bytes();
}

std::uint64_t ClicksByLink::of(LinkId link) {
  if (!lists_.empty()) merge();
  if (page_.empty() || link < page_[place_].value || link > page_.back().value) {
    const auto next = std::ranges::upper_bound(page_index_, link, {}, &std::pair<LinkId, std::size_t>::first);
    if (next == page_index_.begin()) return 0;
    const std::size_t start = std::prev(next)->second;
    const std::size_t end = next == page_index_.end() ? pages_.size() : next->second;
    Cursor cursor{VarintReader(std::string_view(pages_).substr(start, end - start))};
    page_.clear();
    for (cursor.advance(); cursor.clicks != 0; cursor.advance())
      page_.push_back({LinkId{cursor.link}, cursor.clicks});
    // A last entry with no clicks makes the page answer for all links up to the next one.
    const std::uint64_t limit = next == page_index_.end() ? 0 : static_cast<std::uint64_t>(next->first);
    page_.push_back({LinkId{limit - 1}, 0});
    place_ = 0;
  }
  while (place_ + 1 < page_.size() && page_[place_].value < link && page_[place_ + 1].value <= link) ++place_;
  return page_[place_].value == link ? page_[place_].count : 0;
}

}  // namespace linnet
