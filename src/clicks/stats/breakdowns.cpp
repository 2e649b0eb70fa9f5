#include "clicks/stats/breakdowns.hpp"

#include "clicks/city_label.hpp"

namespace linnet {
namespace {

using ValueCounts = std::vector<Share<std::string_view>>;

/// Largest first, and ties by their text. No two of `sums` may have the same value.
std::vector<Share<std::string>> largest_of(ValueCounts sums, std::size_t most) {
  const auto comes_first = [](const auto& a, const auto& b) {
    return a.count != b.count ? a.count > b.count : a.value < b.value;
  };
  std::erase_if(sums, [](const auto& sum) { return sum.count == 0; });
  if (sums.size() > most) {
    const auto cut_at = sums.begin() + static_cast<std::ptrdiff_t>(most);
    std::ranges::nth_element(sums, cut_at, comes_first);
    ValueCounts kept;
    std::uint64_t others = 0;
    for (auto sum = sums.begin(); sum != sums.end(); ++sum) {
      // The empty value means that there is none, and so is never one of the others.
      if (sum->value.empty() || (sum < cut_at && sum->value != other_values)) {
        kept.push_back(*sum);
      } else {
        others += sum->count;
      }
    }
    if (others > 0) kept.push_back({other_values, others});
    sums = std::move(kept);
  }
  std::ranges::sort(sums, comes_first);
  std::vector<Share<std::string>> shares;
  shares.reserve(sums.size());
  for (const auto& [value, count] : sums) shares.push_back({std::string(value), count});
  return shares;
}

/// Adds up those that have the same value.
ValueCounts merged(const ValueCounts& sums) {
  absl::flat_hash_map<std::string_view, std::uint64_t> by_value(sums.size());
  for (const auto& [value, count] : sums) by_value[value] += count;
  ValueCounts distinct;
  distinct.reserve(by_value.size());
  for (const auto& [value, count] : by_value) distinct.push_back({value, count});
  return distinct;
}

/// A database can give one city several positions, and so several labels. The least in order stands for all.
void write_cities(const ValueCounts& labels, Stats& stats) {
  ValueCounts names = labels;
  for (auto& city : names) city.value = city_name_in(city.value);
  stats.breakdowns[Trait::city] = largest_of(merged(names), Stats::most_values);
  absl::flat_hash_map<std::string_view, std::string_view> positions;
  for (const Share<std::string>& city : stats.breakdowns[Trait::city]) positions.try_emplace(city.value);
  for (const auto& [label, count] : labels) {
    const auto listed = positions.find(city_name_in(label));
    const std::string_view position = position_in(label);
    if (listed == positions.end() || position.empty() || count == 0) continue;
    if (listed->second.empty() || position < listed->second) listed->second = position;
  }
  for (const auto& [name, position] : positions) {
    if (!position.empty()) stats.positions.emplace(name, position);
  }
}

}  // namespace

void Breakdowns::add(Trait trait, std::span<const std::string_view> labels,
                     std::span<const std::uint64_t> clicks) {
  // The hashes of a few labels are made first, so that their waits for memory overlap.
  std::array<std::pair<std::size_t, std::uint64_t>, 32> ahead;
  for (std::size_t next = 0; next < clicks.size();) {
    std::size_t count = 0;
    for (; next < clicks.size() && count < ahead.size(); ++next) {
      ahead[count].first = next;
      count += clicks[next] > 0 ? 1 : 0;
    }
    for (auto& [index, hash] : std::span(ahead).first(count)) {
      hash = quick_hash(labels[index], seed_);
      sums_[trait].prefetch(hash);
    }
    for (const auto& [index, hash] : std::span(ahead).first(count))
      add(trait, hash, labels[index], clicks[index]);
  }
}

void Breakdowns::write_to(Stats& stats) const {
  for (const Trait trait : all_traits) {
    ValueCounts sums;
    sums.reserve(sums_[trait].size());
    for (const auto& [hash, sum] : sums_[trait]) sums.push_back({texts_[sum.text], sum.clicks});
    if (trait == Trait::city) {
      write_cities(sums, stats);
    } else {
      stats.breakdowns[trait] = largest_of(std::move(sums), Stats::most_values);
    }
  }
}

void keep_largest(std::vector<Share<std::string>>& shares, std::size_t most) {
  ValueCounts sums;
  for (const auto& [value, count] : shares) sums.push_back({value, count});
  shares = largest_of(merged(sums), most);
}

}  // namespace linnet
