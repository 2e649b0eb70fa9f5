#pragma once

#include <absl/container/node_hash_map.h>

#include "clicks/city_label.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet {

/// Counts the visitors of each value of some traits, but only as far as a CommonValuesQuery needs. Rows must
/// come in order of day. For one thread.
class ValueVisitors {
 public:
  /// One value's count.
  class Count {
   public:
    explicit Count(std::size_t enough) : enough_(enough) {}

    /// Zero stands for somebody who may be any of the day's other visitors.
    void add(Day day, Visitor visitor) {
      if (is_enough()) return;
      if (std::exchange(day_, day) != day) {
        earlier_ += of_day();
        visitors_.clear();
      }
      has_any_ = true;
      if (visitor != Visitor{} && std::ranges::count(visitors_, visitor) == 0) visitors_.push_back(visitor);
    }

    [[nodiscard]] bool is_enough() const { return earlier_ + of_day() >= enough_; }

   private:
    [[nodiscard]] std::size_t of_day() const {
      return std::max<std::size_t>(visitors_.size(), has_any_ ? 1 : 0);
    }

    std::size_t enough_;
    std::size_t earlier_ = 0;
    Day day_;
    std::vector<Visitor> visitors_;
    bool has_any_ = false;
  };

  explicit ValueVisitors(std::size_t least) : least_(least) {}

  /// Whether a row with these gaps has its visitors and its value of the trait from the same clicks.
  static bool go_together(Trait trait, Gaps gaps) {
    return (gaps & (is_in_cell(trait) ? gap::no_cells : gap::rolled_up)) == 0;
  }

  /// The count lasts as long as this object.
  Count& of(Trait trait, std::string_view label) {
    return counts_[trait]
        .try_emplace(std::string(trait == Trait::city ? city_name_in(label) : label), least_)
        .first->second;
  }

  [[nodiscard]] CommonValues common() const {
    CommonValues values;
    for (const Trait trait : all_traits) {
      for (const auto& [value, count] : counts_[trait]) {
        if (count.is_enough() && !value.empty()) values[trait].insert(value);
      }
    }
    return values;
  }

 private:
  std::size_t least_;
  ByTrait<absl::node_hash_map<std::string, Count>> counts_;
};

}  // namespace linnet
