#pragma once

// How SQLite and PostgreSQL store clicks. Everything here runs inside a transaction, on its connection's
// thread.
//
// A segment is some of one UTC day's clicks at one grain, sorted by link and then by time. Its rows are cut
// into blocks, each labelled with its range of links and of times, so that a query for one link reads few
// blocks. A block is ClickColumns, which refer to the segment's Dictionary, or else an encoded ClickBatch:
// that is how sketches are kept, and the clicks of an early segment. Its overviews are ready sums for each
// workspace and each busy link, for queries that cover the whole segment and have no filter. Each fold adds
// small segments, and upkeep.hpp merges them, ages them into roll-ups, and rewrites them to erase links.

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
  /// A row counts for this much of `bytes` however well it packs, since they bound what a merge holds in
  /// memory.
  static constexpr std::size_t least_row_bytes = 24;

  std::int64_t id = 0;
  Day day;
  Grain grain = Grain::raw;
  Instant earliest;
  Instant latest;
  std::size_t bytes = 0;
  /// Every gap that any of its rows may have.
  Gaps gaps = 0;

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

/// What this process has failed to decode. Such data may be damaged, or be from a later version of Linnet, so
/// merging and ageing never discard it.
struct Undecodable {
  LogThrottle lines;
  /// The ids of the segments that merging and ageing skip. Only write transactions use the set.
  std::set<std::int64_t> segments;
};

/// Reads and writes segments through one connection. It is made for one transaction.
class Segments {
 public:
  Segments(Connection& connection, const Log& log, Undecodable& undecodable)
      : connection_(connection), log_(log), undecodable_(undecodable) {}

  [[nodiscard]] Connection& connection() const { return connection_; }
  /// Logs that something cannot be decoded. It is left out, so that it holds up nothing else.
  void report_damage() const;

  /// `clauses` follow "SELECT … FROM segments".
  template <class... Values>
  [[nodiscard]] std::vector<Segment> select(std::string_view clauses, const Values&... values) const {
    Query rows = connection_.query(
        fmt::format("SELECT id, day, grain, earliest, latest, bytes, gaps FROM segments {}", clauses),
        values...);
    return read_segments(rows);
  }
  /// The segments that overlap the period, in order of day.
  [[nodiscard]] std::vector<Segment> during(const Period& period) const;

  /// The segment's blocks that may hold any of `links`, which are in rising order. Without `links`, all its
  /// blocks.
  [[nodiscard]] std::vector<Block> blocks(const Segment& segment,
                                          const std::optional<std::vector<LinkId>>& links) const;

  /// Adds all of a segment's rows to `batch`. Returns false if some block cannot be decoded, and the segment
  /// then joins `passed_over`.
  [[nodiscard]] bool load_whole(const Segment& segment, ClickBatch& batch) const;
  [[nodiscard]] const std::set<std::int64_t>& passed_over() const { return undecodable_.segments; }

  /// Removes a segment, and adds its rows to `batch`. A block that cannot be decoded stays, with the
  /// segment's own row, unless it holds only one link and `is_unwanted` is true of that link.
  void take(const Segment& segment, ClickBatch& batch,
            const std::function<bool(LinkId)>& is_unwanted = nullptr) const;
  void remove(const Segment& segment) const;

  /// Writes a segment, unless the batch has no rows. The rows must be sorted by link, and all of one day. The
  /// segment gets `id` if that is given, and otherwise a new id.
  void write(const ClickBatch& batch, Grain grain, std::optional<std::int64_t> id = {}) const;

 private:
  static std::vector<Segment> read_segments(Query& rows);

  Connection& connection_;
  const Log& log_;
  Undecodable& undecodable_;
};

}  // namespace linnet::sql
