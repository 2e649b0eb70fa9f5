#pragma once

#include "clicks/stats/counts.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet {

/// Adds up clicks by their traits' values, for Stats. For one thread.
class Breakdowns {
 public:
  void add(Trait trait, std::string_view label, std::uint64_t clicks) {
    counts_[trait].add(labels_[trait].of(label), clicks);
  }

  /// Sets the breakdowns and the positions. Call it once.
  void write_to(Stats& stats);

 private:
  ByTrait<Labels> labels_;
  ByTrait<Counts<Label>> counts_;
};

/// Puts a breakdown in order, and adds up as `other_values` all but the `most` largest.
void keep_largest(std::vector<Share<std::string>>& shares, std::size_t most);

}  // namespace linnet
