#pragma once

// The queries that a click store answers, and their results. All are plain values.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "clicks/click.hpp"
#include "clicks/stats/retention.hpp"

namespace linnet {

/// A workspace's links, or some of them.
struct Scope {
  WorkspaceId workspace{};
  std::optional<DomainId> domain;
  /// The links in rising order of id, or nothing for all links.
  std::optional<std::vector<LinkId>> links;

  static Scope of(const LinkRef& link) { return {link.workspace, link.domain, std::vector{link.id}}; }

  [[nodiscard]] bool covers(const LinkRef& link) const {
    return link.workspace == workspace && (!domain || link.domain == *domain) &&
           (!links || std::ranges::binary_search(*links, link.id));
  }
};

/// The time from `from` up to, but without, `to`.
struct Period {
  Instant from;
  Instant to;

  [[nodiscard]] bool contains(Instant time) const { return from <= time && time < to; }
};

struct StatsQuery {
  Scope scope;
  Period period;
  /// When each of the series' buckets starts, in order. The first is on a minute, and not after the period's
  /// start.
  std::vector<Instant> buckets;
};

template <class Value>
struct Share {
  Value value;
  std::uint64_t count = 0;

  bool operator==(const Share&) const = default;
};

struct Stats {
  /// The most values listed for each trait. The rest are added up as `other_values`.
  static constexpr std::size_t most_values = 1000;

  ClickTotals totals;
  std::uint64_t unique_visitors = 0;
  /// One for each bucket.
  std::vector<ClickTotals> series;
  /// Each trait's values, without bots' clicks: largest first, and ties by their text.
  ByTrait<std::vector<Share<std::string>>> breakdowns;
  /// The coarsest grain at which any of the period's days is kept. The period's ends are only this precise.
  Grain grain = Grain::raw;
};

struct RawQuery {
  LinkRef link;
  Period period;
  /// Empty for the first page.
  std::string cursor;
  std::size_t limit = 100;
};

struct MissedCodes {
  std::uint64_t visits = 0;
  /// Most frequent first.
  std::vector<Share<std::string>> codes;
};

}  // namespace linnet
