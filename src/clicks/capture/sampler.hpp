#pragma once

#include <absl/container/flat_hash_map.h>

#include <tuple>

#include "clicks/click_batch.hpp"

namespace linnet {

/// Adds clicks to a batch, and keeps a viral link's rows few. For one thread.
///
/// Past `most_in_second`, a click becomes weight on an earlier row with the same traits, which changes no
/// figure, and its visitor joins a sketch. Only once a batch has very many such rows are clicks of further
/// kinds sampled, one row in `sample_weight`.
class Sampler {
 public:
  static constexpr std::uint32_t most_in_second = 10'000;
  static constexpr std::size_t most_kinds = 4000;
  static constexpr std::uint64_t sample_weight = 8;

  /// The batch must outlive this.
  explicit Sampler(ClickBatch& batch) : batch_(batch) {}

  void add(const Click& click);

  /// Call when the batch's rows have been cleared.
  void start_batch();

 private:
  using Second = std::chrono::sys_seconds;
  /// A link, a second, and whether it is bots'.
  using Group = std::tuple<LinkId, std::int64_t, bool>;

  [[nodiscard]] bool is_viral(LinkId link, Second second);
  void merge(const Click& click, Second second);

  ClickBatch& batch_;
  Second second_;
  /// A link's clicks are counted only once the slot that it shares has had a few, which keeps the map small.
  std::array<std::uint8_t, 8192> warmth_{};
  absl::flat_hash_map<LinkId, std::uint32_t> clicks_in_second_;
  /// Each gives a place in the batch.
  absl::flat_hash_map<std::pair<Group, decltype(Click().traits.values)>, std::size_t> kinds_;
  absl::flat_hash_map<Group, std::size_t> samples_;
  absl::flat_hash_map<Group, std::size_t> sketches_;
};

}  // namespace linnet
