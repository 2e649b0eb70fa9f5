#include "clicks/stats/breakdowns.hpp"

#include "clicks/city_label.hpp"

namespace linnet {

void Breakdowns::write_to(Stats& stats) {
  const Labels cities = std::exchange(labels_[Trait::city], {});
  // A database can give one city several positions, and so several labels. The least in order stands for all.
  absl::flat_hash_map<std::string_view, std::string_view> positions;
  for (const auto& [label, count] : counts_[Trait::city].take()) {
    const std::string_view text = cities.text(label);
    add(Trait::city, city_name_in(text), count);
    if (position_in(text).empty()) continue;
    std::string_view& position = positions.try_emplace(city_name_in(text), position_in(text)).first->second;
    position = std::min(position, position_in(text));
  }
  for (const Trait trait : all_traits) {
    for (const auto& [label, count] : take_largest(counts_[trait], labels_[trait], Stats::most_values))
      stats.breakdowns[trait].push_back({labels_[trait].text(label), count});
  }
  for (const Share<std::string>& city : stats.breakdowns[Trait::city]) {
    if (const auto position = positions.find(city.value); position != positions.end())
      stats.positions.emplace(city.value, position->second);
  }
}

void keep_largest(std::vector<Share<std::string>>& shares, std::size_t most) {
  Labels labels;
  Counts<Label> counts;
  for (const auto& [value, count] : std::exchange(shares, {})) counts.add(labels.of(value), count);
  for (const auto& [label, count] : take_largest(counts, labels, most))
    shares.push_back({labels.text(label), count});
}

}  // namespace linnet
