#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "clicks/click.hpp"

namespace linnet {

/// Which clicks a question is about, by their traits. A click must have one of the values of each trait that
/// has any. An empty filter admits every click. A plain value.
class ClickFilter {
 public:
  static constexpr std::size_t most_values = 100;

  /// Takes a value as a breakdown shows it. An empty one is passed over.
  Result<> add(Trait trait, std::string_view shown);

  [[nodiscard]] bool empty() const { return traits_.empty(); }
  /// The traits that have values.
  [[nodiscard]] const std::vector<Trait>& traits() const { return traits_; }

  /// A label is admitted if it is one of these, or starts with one of those.
  [[nodiscard]] const std::vector<std::string>& labels(Trait trait) const { return labels_[trait]; }
  [[nodiscard]] const std::vector<std::string>& prefixes(Trait trait) const { return prefixes_[trait]; }

  [[nodiscard]] bool admits(Trait trait, std::string_view label) const;
  [[nodiscard]] bool admits(const ByTrait<Label>& traits, const Labels& labels) const;

  /// A row with any of these gaps cannot say whether its clicks are admitted.
  [[nodiscard]] Gaps blocking_gaps() const;
  /// The error for a question about such rows, of which there are none from `answerable_from` on.
  [[nodiscard]] Error refusal(Instant answerable_from) const;

 private:
  std::vector<Trait> traits_;
  ByTrait<std::vector<std::string>> labels_;
  ByTrait<std::vector<std::string>> prefixes_;
  std::size_t count_ = 0;
};

}  // namespace linnet
