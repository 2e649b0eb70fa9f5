#pragma once

#include <absl/container/flat_hash_map.h>

#include <tuple>

#include "clicks/click_batch.hpp"

namespace linnet {

/// What is left of clicks whose detail was shed, that is, dropped under overload: a count for each link and
/// hour, with bots apart, dated as its first click. For one thread at a time.
class BareCounts {
 public:
  void add(const Click& click) {
    const std::tuple key(click.link.id, click.at.time_since_epoch() / std::chrono::hours(1), click.is_bot);
    counts_.try_emplace(key, Click{click.link, click.at, 0, {}, click.is_bot, {}, gap::shed})
        .first->second.weight += click.weight;
  }

  [[nodiscard]] bool empty() const { return counts_.empty(); }

  /// Returns the counts as weighted clicks, and forgets them.
  ClickBatch take() {
    ClickBatch batch;
    for (const auto& [key, click] : std::exchange(counts_, {})) batch.clicks.push_back(click);
    return batch;
  }

 private:
  absl::flat_hash_map<std::tuple<LinkId, std::int64_t, bool>, Click> counts_;
};

}  // namespace linnet
