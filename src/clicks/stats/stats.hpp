#pragma once

// The queries that a click store answers, and their results. All are plain values.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clicks/click.hpp"
#include "clicks/stats/click_filter.hpp"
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

/// Later than any click.
inline constexpr Instant end_of_time = Day(std::chrono::year(10000) / 1 / 1);

/// How much of Stats is wanted. Each has all that the one before has.
enum class Depth : std::uint8_t { series, breakdowns, links };

struct StatsQuery {
  Scope scope;
  Period period;
  /// When each of the series' buckets starts, in order. The first is on a minute, and not after the period's
  /// start.
  std::vector<Instant> buckets;
  ClickFilter filter;
  Depth depth = Depth::breakdowns;
};

template <class Value>
struct Share {
  Value value;
  std::uint64_t count = 0;

  bool operator==(const Share&) const = default;
};

/// How many of people's clicks have each gap that an answer flags.
struct GapCounts {
  std::uint64_t sampled = 0;
  std::uint64_t shed = 0;
  std::uint64_t no_campaign = 0;

  void add(Gaps gaps, std::uint64_t clicks) {
    if ((gaps & gap::sampled) != 0) sampled += clicks;
    if ((gaps & gap::shed) != 0) shed += clicks;
    if ((gaps & gap::no_campaign) != 0) no_campaign += clicks;
  }
  bool operator==(const GapCounts&) const = default;
};

struct Stats {
  /// The most values listed for each trait. The rest are added up as `other_values`.
  static constexpr std::size_t most_values = 1000;

  ClickTotals totals;
  std::uint64_t unique_visitors = 0;
  /// One for each bucket.
  std::vector<ClickTotals> series;
  /// Each trait's values: largest first, and ties by their text. Bots' clicks count only by `bot_kind`, and
  /// people's by all the others. Cities are listed by their names.
  ByTrait<std::vector<Share<std::string>>> breakdowns;
  /// By a city's name, as `position_in` gives them.
  std::map<std::string, std::string, std::less<>> positions;
  /// In the scope and the period, whatever the filter.
  GapCounts gaps;
  /// Encoded LinkCounts, which add up to each link's clicks. With a scope of some links, they may have others
  /// of the workspace too.
  std::vector<std::string> link_counts;
  /// The coarsest grain at which any of the period's days is kept. The period's ends are only this precise.
  Grain grain = Grain::raw;
};

/// Asks which values of some traits had many visitors. Where a roll-up cannot tell a value's visitors, a day
/// that has the value counts as one.
struct CommonValuesQuery {
  Scope scope;
  Period period;
  std::vector<Trait> traits;
  std::size_t least_visitors = 0;
};

/// Cities go by their names.
using CommonValues = ByTrait<std::set<std::string, std::less<>>>;

struct RawQuery {
  Scope scope;
  Period period;
  /// Empty for the first page.
  std::string cursor;
  std::size_t limit = 100;
  ClickFilter filter;
};

/// Refuses a question whose period has rows that cannot be held against the filter. `end_of_gaps` takes a
/// period and the gaps, and gives the time by which the last row there with one of them ends, if there is
/// one.
template <class EndOfGaps>
Result<> require_answerable(const ClickFilter& filter, const Period& period, const EndOfGaps& end_of_gaps) {
  if (filter.empty()) return Done{};
  const std::optional<Instant> within = end_of_gaps(period, filter.blocking_gaps());
  if (!within) return Done{};
  const std::optional<Instant> later = end_of_gaps(Period{*within, end_of_time}, filter.blocking_gaps());
  return filter.refusal(later.value_or(*within));
}

/// When a row's clicks are all over. A roll-up's last until the end of its UTC day.
inline Instant end_of_row(Instant at, Gaps gaps) {
  return (gaps & gap::rolled_up) != 0 ? day_of(at) + std::chrono::days(1) : at + Milliseconds(1);
}

struct MissedCodes {
  std::uint64_t visits = 0;
  /// Most frequent first.
  std::vector<Share<std::string>> codes;
};

}  // namespace linnet
