#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "base/async/future.hpp"
#include "clicks/click.hpp"
#include "links/store/link_reader.hpp"
#include "listing/chunk/chunk.hpp"

namespace linnet {
class ClickStore;
}

namespace linnet::listing {

/// A chunk's rows from the fewest clicks to the most. Equals go by age.
struct Ranking {
  std::vector<Row> rows;
  /// Of the last rows, which are those that have any.
  std::vector<std::uint64_t> counts;
  Instant made_at;

  [[nodiscard]] std::uint64_t count_at(std::size_t rank) const {
    const std::size_t unclicked = rows.size() - counts.size();
    return rank < unclicked ? 0 : counts[rank - unclicked];
  }
};

/// What a chunk does not hold, because it changes with no edit to a link: the links' clicks, and which of
/// them the block lists stop. It keeps its last answers. Any thread may call, and the arguments must outlive
/// the answer.
class ChunkFacts {
 public:
  /// So the order by clicks lags by less than a minute, with the click store's own delay.
  static constexpr Seconds ranking_lifetime{30};

  Future<Result<std::shared_ptr<const Ranking>>> ranking(const Chunk& chunk, LinkOrder order,
                                                         ClickStore& clicks, Instant now);
  Future<Result<std::shared_ptr<const RowSet>>> blocked(const Chunk& chunk, const BlockLists& lists,
                                                        LinkReader& links);
  /// Frees the rankings that are too old to be used.
  void tidy(Instant now);

 private:
  std::mutex mutex_;
  /// By people's clicks, and by all visits.
  std::array<std::shared_ptr<const Ranking>, 2> rankings_;
  std::shared_ptr<const RowSet> blocked_;
  std::uint64_t lists_version_ = 0;
};

/// Each row's clicks of all time, as they are now. The chunk must outlive the answer.
Future<Result<std::vector<ClickTotals>>> totals_by_row(const Chunk& chunk, ClickStore& clicks);

/// A chunk as a question sees it. Between them, the parts of an index have each of a workspace's links once.
struct Part {
  static Part whole(std::shared_ptr<const Chunk> chunk) {
    auto all = std::make_shared<const RowSet>(RowSet::all(chunk->size()));
    return {std::move(chunk), std::move(all), std::make_shared<ChunkFacts>()};
  }

  std::shared_ptr<const Chunk> chunk;
  /// The rows that no newer entry has replaced.
  std::shared_ptr<const RowSet> alive;
  std::shared_ptr<ChunkFacts> facts;
  /// These two are from `facts`, and are null unless the question needs them.
  std::shared_ptr<const RowSet> blocked;
  std::shared_ptr<const Ranking> ranking;
};

using Parts = std::vector<Part>;

}  // namespace linnet::listing
