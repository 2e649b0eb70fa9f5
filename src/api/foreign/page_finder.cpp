#include "api/foreign/page_finder.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace linnet::api {

void PageFinder::add(SortKey key) {
  constexpr std::size_t sample_size = 8192;
  ++pass_.seen;
  if (floor_ && comes_before(key, *floor_)) {
    ++pass_.below_floor;
    return;
  }
  if (page_.first > reach_ && (!ceiling_ || comes_before(key, *ceiling_))) {
    const std::size_t place = chance_() % ++pass_.within;
    if (pass_.sample.size() < sample_size) {
      pass_.sample.push_back(key);
    } else if (place < sample_size) {
      pass_.sample[place] = key;
    }
  }
  pass_.kept.push_back(std::move(key));
  if (pass_.kept.size() > most_kept() + most_kept() / 4 + 1000) trim(pass_.kept);
}

void PageFinder::trim(std::vector<SortKey>& keys) const {
  if (keys.size() <= most_kept()) return;
  std::ranges::nth_element(keys, keys.begin() + static_cast<std::ptrdiff_t>(most_kept()),
                           std::bind_front(&PageFinder::comes_before, this));
  keys.resize(most_kept());
}

std::optional<std::vector<LinkId>> PageFinder::end_pass() {
  Pass pass = std::exchange(pass_, {});
  total_ = pass.seen;
  std::vector<LinkId> ids;
  if (page_.first >= pass.seen) return ids;
  // The sample misled, or links were made meanwhile.
  if (pass.below_floor > page_.first) {
    ceiling_ = std::exchange(floor_, std::nullopt);
    return std::nullopt;
  }
  const std::size_t offset = page_.first - pass.below_floor;
  if (offset > reach_) {
    narrow(pass, offset);
    return std::nullopt;
  }
  trim(pass.kept);
  std::ranges::sort(pass.kept, std::bind_front(&PageFinder::comes_before, this));
  for (std::size_t i = offset; i < std::min(offset + page_.size, pass.kept.size()); ++i)
    ids.push_back(pass.kept[i].id);
  return ids;
}

/// `offset` is the page's, from the floor.
void PageFinder::narrow(Pass& pass, std::size_t offset) {
  if (offset >= pass.within) {
    floor_ = std::exchange(ceiling_, std::nullopt);
    return;
  }
  std::vector<SortKey>& sample = pass.sample;
  std::ranges::sort(sample, std::bind_front(&PageFinder::comes_before, this));
  // The page's place in the sample, give or take three standard deviations.
  const auto count = static_cast<double>(sample.size());
  const double share = static_cast<double>(offset) / static_cast<double>(pass.within);
  const double margin = 3 * std::sqrt(count * share * (1 - share)) + 2;
  if (const double low = share * count - margin; low > 0) floor_ = sample[static_cast<std::size_t>(low)];
  if (const double high = share * count + margin; high < count)
    ceiling_ = sample[static_cast<std::size_t>(high)];
}

}  // namespace linnet::api
