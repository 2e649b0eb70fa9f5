#pragma once

// Roll-ups: sums that replace many clicks.
//
// A roll-up has the form of raw clicks, so that one piece of code stores and counts both. Its rows are
// weighted clicks, which have the same sum for each time and for each value of each trait as the clicks that
// they replace. Which values went together is not kept: that is what makes the rows few.

#include <vector>

#include "clicks/click_batch.hpp"
#include "clicks/stats/counts.hpp"
#include "clicks/stats/retention.hpp"

namespace linnet {

/// Gathers clicks of one UTC day into one roll-up. For one thread.
class RollUp {
 public:
  /// The most values kept for each trait, so that made-up values cannot grow a roll-up.
  static constexpr std::size_t most_values = 500;

  /// `labels` are those of the clicks that will be added, and must outlive the roll-up.
  RollUp(Labels& labels, Day day, Grain grain) : labels_(&labels), day_(day), grain_(grain) {}

  void add(const Click& click) {
    const auto minute = static_cast<std::uint32_t>((click.at - day_) / std::chrono::minutes(1));
    (click.is_bot ? bot_minutes_ : minutes_).add(minute, click.weight);
    if (click.is_bot) return;
    for (const Trait trait : all_traits) traits_[trait].add(click.traits[trait], click.weight);
    visitors_.add(click.visitor);
  }
  void add(const SketchRow& sketch) { visitors_.merge(sketch.visitors); }

  struct Rows {
    std::vector<Click> clicks;
    std::vector<SketchRow> sketches;
  };

  /// Returns the rows, and empties the roll-up. The visitors' sketch is dated `at`.
  Rows take(const LinkRef& link, Instant at);

 private:
  std::vector<Click> take_times(Counts<std::uint32_t>& minutes, const LinkRef& link) const;

  Labels* labels_;
  Day day_;
  Grain grain_;
  Counts<std::uint32_t> minutes_;
  Counts<std::uint32_t> bot_minutes_;
  ByTrait<Counts<Label>> traits_;
  VisitorSketch visitors_;
};

/// Removes and returns the leading rows for which `belongs` holds.
template <class Row, class Belongs>
std::span<const Row> take_while(std::span<const Row>& rows, const Belongs& belongs) {
  const std::size_t count = std::ranges::find_if_not(rows, belongs) - rows.begin();
  return std::exchange(rows, rows.subspan(count)).first(count);
}

/// Orders rows by link, and then by time.
void sort_by_link(ClickBatch& batch);

/// Replaces one UTC day's sorted rows by a roll-up for each link and quarter hour, or for each link alone at
/// the grain of a day. They stay sorted.
void roll_up(ClickBatch& batch, Day day, Grain grain);

}  // namespace linnet
