#pragma once

// The table `marks`, which says which roll-ups are up to date.
//
// A mark is a rising number. After an insert, each quarter hour and day that got clicks has its `marked`
// raised to a new mark. Upkeep reads the marks, rebuilds the roll-ups, and then raises `settled` to the mark
// that it read. A window is "open" while `marked` is above `settled`, and queries then read a finer table for
// it. Clicks that arrive during a rebuild raise `marked` again, so they leave the window open. The functions
// that take a Client block, and throw Failure.

#include <map>
#include <set>

#include "backends/clickhouse/client.hpp"
#include "clicks/stats/retention.hpp"

namespace linnet::clickhouse {

/// What a row of the table `marks` is about. The numbers are stored.
enum class MarkKind : std::uint8_t {
  quarter_hour = 1,
  day = 2,
  /// A day whose raw clicks may have begun to expire. Its roll-ups are final, and it takes no more clicks.
  sealed_day = 3,
  /// The limit of a grain's retention: `at` is the grain, and `marked` the first day still kept at that
  /// grain.
  horizon = 4,
  /// Marked by every insert, and settled by a refresh of the links' totals.
  totals = 5,
  /// `marked` is the last segment that a finished `move_history` copied.
  moved = 6,
};

/// A snapshot of the marks: which days have clicks, and which windows the roll-ups cannot answer for yet.
struct Marks {
  static Marks read(Client& client);

  struct DayState {
    std::int64_t mark = 0;
    bool is_rolled_up = false;
    /// The start of each quarter hour that is not rolled up, with its mark.
    std::map<Instant, std::int64_t> open_quarters;
  };

  [[nodiscard]] Grain grain_of(Day day) const;

  std::map<Day, DayState> days;
  std::set<Day> sealed_days;
  /// The first day that is still kept at each grain, in the order of Grain.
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

/// Writes marks. Readers take the maximum of `marked` and of `settled`, so neither ever falls.
void raise_marks(Client& client, const std::vector<MarkRow>& rows);

constexpr std::int64_t milliseconds_of(Instant time) { return time.time_since_epoch().count(); }

}  // namespace linnet::clickhouse
