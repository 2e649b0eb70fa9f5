#pragma once

#include "backends/sqlite/stores.hpp"
#include "clicks/click_batch.hpp"
#include "support/scratch.hpp"

namespace linnet::test {

using Days = std::chrono::days;
using Hours = std::chrono::hours;
using Minutes = std::chrono::minutes;

inline constexpr Period all_time{Instant(), Instant(Days(100'000))};

constexpr LinkRef link_ref(std::uint64_t id) { return {LinkId{id}, first_workspace, default_domain}; }

inline std::unique_ptr<ClickStore> open_sqlite_clicks(Scratch& scratch) {
  return must(sqlite::open_click_store(scratch.path("clicks.db"), scratch.log, scratch.metrics));
}

/// As the only batch of a new run.
inline Shipment shipment_of(const ClickBatch& batch) { return {random_number(), {{1, batch.encode()}}}; }

inline void tidy_up(ClickStore& store, Instant now, const Retention& retention = {}) {
  while (must(store.tidy(retention, now))) {
  }
}

/// In one bucket.
inline Stats stats_of(ClickStore& store, const Scope& scope, Period period = all_time) {
  return must(store.stats({scope, period, {Instant()}}));
}

inline std::uint64_t share_of(const Stats& stats, Trait trait, std::string_view value) {
  const auto& shares = stats.breakdowns[trait];
  const auto found = std::ranges::find(shares, value, &Share<std::string>::value);
  return found == shares.end() ? 0 : found->count;
}

}  // namespace linnet::test
