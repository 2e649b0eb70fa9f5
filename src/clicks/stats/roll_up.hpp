#pragma once

// Roll-ups: sums that replace many clicks.
//
// A roll-up has the form of raw clicks, so that one piece of code stores and counts both. It is made for one
// link, one window of time and one cell, which is a combination of the `cell_traits`. Its rows are weighted
// clicks, which have the cell's values, and the same sum for each value of each other trait as the clicks
// that they replace. Which of those other values went together is not kept: that is what makes the rows few.
// A whole day's roll-up has no cells.

#include <vector>

#include "clicks/click_batch.hpp"
#include "clicks/stats/retention.hpp"

namespace linnet {

/// The most values that a roll-up keeps of each trait, so that made-up values cannot grow it without end.
inline constexpr std::size_t most_values_in_roll_up = 10'000;

/// Removes and returns the leading rows for which `belongs` holds.
template <class Row, class Belongs>
std::span<const Row> take_while(std::span<const Row>& rows, const Belongs& belongs) {
  const std::size_t count = std::ranges::find_if_not(rows, belongs) - rows.begin();
  return std::exchange(rows, rows.subspan(count)).first(count);
}

/// Orders rows by link, and then by time.
void sort_by_link(ClickBatch& batch);

/// Replaces one UTC day's sorted rows by their roll-ups. They stay sorted.
void roll_up(ClickBatch& batch, Grain grain);

}  // namespace linnet
