#pragma once

#include <map>
#include <set>

#include "backends/clickhouse/client.hpp"
#include "clicks/stats/retention.hpp"

namespace linnet::clickhouse {

/// What a row of the table `marks` is about. The numbers are stored.
enum class MarkKind : std::uint8_t {
  quarter_hour = 1,
  day = 2,
  /// A day whose raw clicks may have begun to go, so that its roll-ups are final.
  sealed_day = 3,
  /// For the grain in `at`: the first day that is still kept so finely, in `marked`.
  horizon = 4,
  /// Marked by every insert, and settled by a refresh of the links' totals.
  totals = 5,
  /// The last segment of the last move that was finished, in `marked`.
  moved = 6,
};

/// Which windows of time have clicks, and which of those the roll-ups cannot answer for yet.
struct Marks {
  static Marks read(Client& client);

  struct DayState {
    std::int64_t mark = 0;
    bool is_rolled_up = false;
    /// Each has its mark.
    std::map<Instant, std::int64_t> open_quarters;
  };

  [[nodiscard]] Grain grain_of(Day day) const;

  std::map<Day, DayState> days;
  std::set<Day> sealed_days;
  /// In the order of Grain.
  std::array<Day, 4> horizons{};
  std::int64_t moved_through = 0;
  std::int64_t totals_marked = 0;
  std::int64_t totals_settled = 0;
};

/// Call once clicks of these quarter hours have been stored, or removed.
void mark_changed(Client& client, const std::set<Instant>& quarters);

struct MarkRow {
  MarkKind kind;
  std::int64_t at = 0;
  std::int64_t marked = 0;
  std::int64_t settled = 0;
};

/// Neither number ever falls.
void raise_marks(Client& client, const std::vector<MarkRow>& rows);

constexpr std::int64_t milliseconds_of(Instant time) { return time.time_since_epoch().count(); }

}  // namespace linnet::clickhouse
