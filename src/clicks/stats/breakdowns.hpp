#pragma once

#include <absl/container/flat_hash_map.h>

#include "base/crypto/crypto.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet {

/// Adds up clicks by their traits' values, for Stats. For one thread.
///
/// A month of segments names each of thousands of cities a hundred times. So a label is known by its hash
/// alone, and its text is only touched when it is new. The random seed keeps anybody from making one label
/// pass for another.
class Breakdowns {
 public:
  void add(Trait trait, std::string_view label, std::uint64_t clicks) {
    add(trait, quick_hash(label, seed_), label, clicks);
  }
  /// `clicks` has a count for each of the labels.
  void add(Trait trait, std::span<const std::string_view> labels, std::span<const std::uint64_t> clicks);

  /// Sets the breakdowns and the positions.
  void write_to(Stats& stats) const;

 private:
  struct Sum {
    std::uint64_t clicks = 0;
    /// Its label's index in `texts_`.
    std::size_t text = 0;
  };

  void add(Trait trait, std::uint64_t hash, std::string_view label, std::uint64_t clicks) {
    const auto [entry, is_new] = sums_[trait].try_emplace(hash);
    if (is_new) {
      entry->second.text = texts_.size();
      texts_.emplace_back(label);
    }
    entry->second.clicks += clicks;
  }

  std::uint64_t seed_ = random_number();
  ByTrait<absl::flat_hash_map<std::uint64_t, Sum, std::identity>> sums_;
  std::vector<std::string> texts_;
};

/// Puts a breakdown in order, and adds up as `other_values` all but the `most` largest.
void keep_largest(std::vector<Share<std::string>>& shares, std::size_t most);

}  // namespace linnet
