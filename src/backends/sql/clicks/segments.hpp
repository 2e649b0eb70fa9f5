#pragma once

// The click store's tables of segments, blocks and overviews. Everything here runs inside a transaction.

#include <optional>
#include <vector>

#include "backends/sql/connection.hpp"
#include "base/log.hpp"
#include "clicks/click_batch.hpp"
#include "clicks/stats.hpp"

namespace linnet::sql {

struct Segment {
  std::int64_t id = 0;
  Day day;
  Grain grain = Grain::raw;
  Instant earliest;
  Instant latest;
  std::size_t bytes = 0;

  [[nodiscard]] bool lies_within(const Period& period) const {
    return period.contains(earliest) && period.contains(latest);
  }
};

struct Block {
  std::int64_t id = 0;
  Instant earliest;
  Instant latest;
};

class Segments {
 public:
  Segments(Connection& connection, const Log& log, LogThrottle& damage_lines)
      : connection_(connection), log_(log), damage_lines_(damage_lines) {}

  [[nodiscard]] Connection& connection() const { return connection_; }

  /// `clauses` follow "SELECT … FROM segments".
  template <class... Values>
  [[nodiscard]] std::vector<Segment> select(std::string_view clauses, const Values&... values) const {
    Query rows = connection_.query(
        fmt::format("SELECT id, day, grain, earliest, latest, bytes FROM segments {}", clauses), values...);
    return read_segments(rows);
  }
  /// In order of day.
  [[nodiscard]] std::vector<Segment> during(const Period& period) const;

  /// Those that may hold any of these links, which are in rising order. With none given, all of them.
  [[nodiscard]] std::vector<Block> blocks(const Segment& segment,
                                          const std::optional<std::vector<LinkId>>& links) const;

  /// Each adds rows to the batch. What is damaged is left out and logged, so that it holds up nothing else.
  void load(const Block& block, ClickBatch& batch) const;
  void load(std::string_view encoded, ClickBatch& batch) const;

  /// Removes a segment, and adds its rows to the batch.
  void take(const Segment& segment, ClickBatch& batch) const;
  void remove(const Segment& segment) const;

  /// The rows are sorted, and all of one day. With no rows, it writes nothing. Without an id, it takes a new
  /// one.
  void write(ClickBatch& batch, Grain grain, std::optional<std::int64_t> id = {}) const;

 private:
  static std::vector<Segment> read_segments(Query& rows);

  Connection& connection_;
  const Log& log_;
  LogThrottle& damage_lines_;
};

}  // namespace linnet::sql
