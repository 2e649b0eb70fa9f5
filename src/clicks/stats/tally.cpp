#include "clicks/stats/tally.hpp"

namespace linnet {

Tally::Tally(const StatsQuery& query, Labels& labels) : buckets_(query.buckets), labels_(labels) {
  stats_.series.resize(buckets_.size());
}

void Tally::start(Day day) {
  if (std::exchange(day_, day) != day) end_day();
}

void Tally::add(const Click& click) {
  if (click.at < buckets_[bucket_] || (bucket_ + 1 < buckets_.size() && click.at >= buckets_[bucket_ + 1]))
    bucket_ = std::upper_bound(buckets_.begin() + 1, buckets_.end(), click.at) - buckets_.begin() - 1;
  stats_.series[bucket_].add(click);
  stats_.totals.add(click);
  if (click.is_bot) return;
  for (const Trait trait : all_traits) traits_[trait].add(click.traits[trait], click.weight);
  visitors_.add(click.visitor);
}

/// Visitor hashes change each day, so the days' counts can be summed, which is more exact than one sketch of
/// all days.
void Tally::end_day() { stats_.unique_visitors += std::exchange(visitors_, {}).count(); }

Stats Tally::finish() {
  end_day();
  stats_.unique_visitors = std::min(stats_.unique_visitors, stats_.totals.clicks);
  for (const Trait trait : all_traits) {
    for (const auto& [label, count] : take_largest(traits_[trait], labels_, Stats::most_values))
      stats_.breakdowns[trait].push_back({labels_.text(label), count});
  }
  return std::move(stats_);
}

}  // namespace linnet
