#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clicks/click.hpp"

namespace linnet {

/// The values that each trait has in one segment. The segment's blocks and overviews name a value by its
/// index here, and index 0 is the empty value. For one thread at a time.
class Dictionary {
 public:
  /// Nothing if the bytes are damaged.
  static std::optional<Dictionary> decode(std::string_view encoded);

  /// The views last as long as the dictionary.
  [[nodiscard]] std::span<const std::string_view> values(Trait trait) const { return values_[trait]; }

 private:
  std::unique_ptr<const std::string> bytes_;
  ByTrait<std::vector<std::string_view>> values_;
};

/// Gives the labels of a segment's clicks their indexes, and encodes the Dictionary. For one thread.
class DictionaryWriter {
 public:
  /// `labels` must outlive the writer.
  DictionaryWriter(const Labels& labels, std::span<const Click> clicks);

  /// The traits of which some click has a value. Only these have indexes.
  [[nodiscard]] const std::vector<Trait>& traits() const { return traits_; }
  [[nodiscard]] std::uint32_t index_of(Trait trait, Label label) const {
    return indexes_[trait][static_cast<std::size_t>(label)];
  }

  [[nodiscard]] std::string encode() const;

 private:
  const Labels& labels_;
  std::vector<Trait> traits_;
  ByTrait<std::vector<std::uint32_t>> indexes_;
  /// From index 1 on.
  ByTrait<std::vector<Label>> used_;
};

}  // namespace linnet
