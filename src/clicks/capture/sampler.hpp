#pragma once

#include <absl/container/flat_hash_map.h>

#include <tuple>

#include "clicks/click_batch.hpp"

namespace linnet {

/// Adds clicks to a batch, and keeps a viral link's rows few. For one thread.
///
/// Once a link has had `most_in_second` clicks in a second, a further click only adds weight to an earlier
/// row with the same traits (its "kind"), and its visitor goes into a sketch. That changes no figure but the
/// visitors under a filter. Only when a batch has `most_kinds` such rows are clicks of further kinds sampled:
/// one row then stands for up to `sample_weight` clicks, and lends them its traits.
class Sampler {
 public:
  static constexpr std::uint32_t most_in_second = 10'000;
  static constexpr std::size_t most_kinds = 4000;
  static constexpr std::uint64_t sample_weight = 8;

  /// `batch` must outlive the sampler.
  explicit Sampler(ClickBatch& batch) : batch_(batch) {}

  void add(const Click& click);

  /// Call when the batch's rows have been cleared.
  void start_batch();

 private:
  using Second = std::chrono::sys_seconds;
  /// A link, a second, and whether the clicks are by bots.
  using Group = std::tuple<LinkId, std::int64_t, bool>;

  [[nodiscard]] bool is_viral(LinkId link, Second second);
  void merge(const Click& click, Second second);

  ClickBatch& batch_;
  Second second_;
  /// Clicks in this second, in counters that links share by id. A link enters `clicks_in_second_` only once
  /// its counter has reached 64, which keeps that map small.
  std::array<std::uint8_t, 8192> warmth_{};
  absl::flat_hash_map<LinkId, std::uint32_t> clicks_in_second_;
  /// The values of these three maps are indexes into the batch's clicks or sketches.
  absl::flat_hash_map<std::pair<Group, decltype(Click().traits.values)>, std::size_t> kinds_;
  absl::flat_hash_map<Group, std::size_t> samples_;
  absl::flat_hash_map<Group, std::size_t> sketches_;
};

}  // namespace linnet
