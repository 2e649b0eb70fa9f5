#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/bytes/varint.hpp"
#include "clicks/click.hpp"

namespace linnet {

/// Counts distinct visitors: exactly up to `most_exact`, and then as a HyperLogLog with a standard error of
/// 0.6%. The count depends only on who was added, not on their order or on how sketches were merged. For one
/// thread at a time.
class VisitorSketch {
 public:
  static constexpr std::size_t most_exact = 4096;

  void add(Visitor visitor) {
    if (visitor == Visitor{}) return;
    if (is_estimating()) {
      note(visitor);
      return;
    }
    visitors_.push_back(visitor);
    if (visitors_.size() >= 2 * most_exact) settle();
  }
  void merge(const VisitorSketch& other);

  [[nodiscard]] bool empty() const { return visitors_.empty() && !is_estimating(); }
  [[nodiscard]] std::uint64_t count() const;

  /// A sketch as a list of hashes, from which a store without this class, such as ClickHouse, can make the
  /// same count.
  struct Sample {
    /// Every visitor's hash, or for an estimate, one made-up hash for each register in use that gives the
    /// register its value.
    std::vector<Visitor> hashes;
    bool is_estimate = false;
  };
  [[nodiscard]] Sample sample() const;

  /// How many registers hold each value.
  using Ranks = std::array<std::uint32_t, 19>;
  /// The HyperLogLog estimate for a histogram of registers. `ranks[0]` is ignored, and worked out from the
  /// rest.
  static std::uint64_t estimate(Ranks ranks);

  void write(VarintWriter& out) const;
  static VisitorSketch read(VarintReader& in);

 private:
  static constexpr int index_bits = 15;
  static constexpr int rank_bits = 32 - index_bits;
  static constexpr std::size_t register_count = std::size_t{1} << index_bits;

  [[nodiscard]] bool is_estimating() const { return !registers_.empty(); }

  void note(Visitor visitor) {
    const auto hash = static_cast<std::uint32_t>(visitor);
    std::uint8_t& rank = registers_[hash >> rank_bits];
    rank = std::max(rank, static_cast<std::uint8_t>(std::countr_zero(hash | 1U << rank_bits) + 1));
  }

  /// Leaves `visitors_` sorted and without repeats, or else moved into the registers.
  void settle();
  void start_estimating();
  [[nodiscard]] VisitorSketch settled() const;

  std::vector<Visitor> visitors_;
  std::vector<std::uint8_t> registers_;
};

}  // namespace linnet
