#pragma once

// The click store's tables of segments, blocks and overviews. Everything here runs inside a transaction.

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "backends/sql/connection.hpp"
#include "base/observe/log.hpp"
#include "clicks/click_batch.hpp"
#include "clicks/stats/stats.hpp"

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
  LinkId first_link{};
  LinkId last_link{};
};

/// What a process has met that it cannot decode. It may be damaged, or be a later version's, so it is never
/// deleted on the way to something else.
struct Undecodable {
  LogThrottle lines;
  /// The segments that merging and ageing pass over. Only writes use it.
  std::set<std::int64_t> segments;
};

class Segments {
 public:
  Segments(Connection& connection, const Log& log, Undecodable& undecodable)
      : connection_(connection), log_(log), undecodable_(undecodable) {}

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

  /// Each adds rows to the batch. What cannot be decoded is logged and gives false, so that it holds up
  /// nothing else.
  // NOLINTBEGIN(modernize-use-nodiscard): a question is answered from what can be read.
  bool load(const Block& block, ClickBatch& batch) const;
  bool load(std::string_view encoded, ClickBatch& batch) const;
  // NOLINTEND(modernize-use-nodiscard)

  /// False if some block cannot be decoded. The segment is then among `passed_over`.
  [[nodiscard]] bool load_whole(const Segment& segment, ClickBatch& batch) const;
  [[nodiscard]] const std::set<std::int64_t>& passed_over() const { return undecodable_.segments; }

  /// Removes a segment, and adds its rows to the batch. Blocks that cannot be decoded stay, and so does the
  /// segment's own row, unless all that they can hold is of one link that `is_unwanted`.
  void take(const Segment& segment, ClickBatch& batch,
            const std::function<bool(LinkId)>& is_unwanted = nullptr) const;
  void remove(const Segment& segment) const;

  /// The rows are sorted, and all of one day. With no rows, it writes nothing. Without an id, it takes a new
  /// one.
  void write(ClickBatch& batch, Grain grain, std::optional<std::int64_t> id = {}) const;

 private:
  static std::vector<Segment> read_segments(Query& rows);

  Connection& connection_;
  const Log& log_;
  Undecodable& undecodable_;
};

}  // namespace linnet::sql
