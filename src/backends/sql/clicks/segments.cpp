#include "backends/sql/clicks/segments.hpp"

#include <limits>

#include "base/async/thread_pool.hpp"
#include "clicks/stats/overviews.hpp"

namespace linnet::sql {
namespace {

/// The size is a compromise: a link's stats decode at least one block of each segment, but each block repeats
/// its labels.
constexpr std::size_t clicks_in_block = 1024;
constexpr std::size_t sketches_in_block = 64;

struct NewBlock {
  LinkId first_link;
  LinkId last_link;
  Instant earliest;
  Instant latest;
  std::string batch;
};

template <class Row, class Encode>
std::vector<NewBlock> cut_into_blocks(std::span<const Row> rows, std::size_t most, const Encode& encode) {
  std::vector<NewBlock> blocks;
  while (!rows.empty()) {
    const auto part = rows.first(std::min(most, rows.size()));
    rows = rows.subspan(part.size());
    const auto [earliest, latest] = std::ranges::minmax_element(part, {}, &Row::at);
    blocks.push_back({part.front().link.id, part.back().link.id, earliest->at, latest->at, encode(part)});
    give_way();
  }
  return blocks;
}

std::vector<NewBlock> cut_into_blocks(const ClickBatch& batch) {
  auto blocks = cut_into_blocks<Click>(batch.clicks, clicks_in_block,
                                       [&](auto clicks) { return encode_rows(batch.labels, clicks, {}); });
  std::ranges::move(
      cut_into_blocks<SketchRow>(batch.sketches, sketches_in_block,
                                 [&](auto sketches) { return encode_rows(batch.labels, {}, sketches); }),
      std::back_inserter(blocks));
  return blocks;
}

}  // namespace

std::vector<Segment> Segments::read_segments(Query& rows) {
  std::vector<Segment> segments;
  while (rows.next()) {
    segments.push_back({rows.read<std::int64_t>(), rows.read<Day>(), rows.read<Grain>(), rows.read<Instant>(),
                        rows.read<Instant>(), rows.read<std::size_t>()});
  }
  return segments;
}

std::vector<Segment> Segments::during(const Period& period) const {
  return select("WHERE day BETWEEN ? AND ? AND latest >= ? AND earliest < ? ORDER BY day",
                day_of(period.from), day_of(period.to), period.from, period.to);
}

std::vector<Block> Segments::blocks(const Segment& segment,
                                    const std::optional<std::vector<LinkId>>& links) const {
  if (links && links->empty()) return {};
  Query rows = connection_.query(R"(
      SELECT first_link, last_link, id, earliest, latest FROM blocks
      WHERE segment_id = ? AND last_link >= ? AND first_link <= ?)",
                                 segment.id, links ? links->front() : LinkId{},
                                 links ? links->back() : LinkId{std::numeric_limits<std::int64_t>::max()});
  std::vector<Block> found;
  while (rows.next()) {
    const auto first = rows.read<LinkId>();
    const auto last = rows.read<LinkId>();
    if (links && *std::ranges::lower_bound(*links, first) > last) continue;
    found.push_back({rows.read<std::int64_t>(), rows.read<Instant>(), rows.read<Instant>(), first, last});
  }
  std::ranges::sort(found, {}, &Block::id);
  return found;
}

bool Segments::load(const Block& block, ClickBatch& batch) const {
  Query row = connection_.query("SELECT batch FROM blocks WHERE id = ?", block.id);
  return !row.next() || load(row.read<std::string_view>(), batch);
}

bool Segments::load(std::string_view encoded, ClickBatch& batch) const {
  give_way();
  const Result<> loaded = batch.append(encoded);
  if (!loaded && undecodable_.lines.admit())
    log_.error("{} It is kept as it is, and left out of the counts.", loaded.error().message);
  return loaded.has_value();
}

bool Segments::load_whole(const Segment& segment, ClickBatch& batch) const {
  const bool is_whole = std::ranges::all_of(blocks(segment, std::nullopt),
                                            [&](const Block& block) { return load(block, batch); });
  if (!is_whole) undecodable_.segments.insert(segment.id);
  return is_whole;
}

void Segments::take(const Segment& segment, ClickBatch& batch,
                    const std::function<bool(LinkId)>& is_unwanted) const {
  const std::vector<Block> all = blocks(segment, std::nullopt);
  std::vector<std::int64_t> taken;
  for (const Block& block : all) {
    if (load(block, batch) ||
        (is_unwanted && block.first_link == block.last_link && is_unwanted(block.first_link)))
      taken.push_back(block.id);
  }
  if (taken.size() == all.size()) return remove(segment);
  for (const std::int64_t block : taken) connection_.execute("DELETE FROM blocks WHERE id = ?", block);
  connection_.execute("DELETE FROM overviews WHERE segment_id = ?", segment.id);
}

void Segments::remove(const Segment& segment) const {
  connection_.execute("DELETE FROM blocks WHERE segment_id = ?", segment.id);
  connection_.execute("DELETE FROM overviews WHERE segment_id = ?", segment.id);
  connection_.execute("DELETE FROM segments WHERE id = ?", segment.id);
}

void Segments::write(ClickBatch& batch, Grain grain, std::optional<std::int64_t> id) const {
  const std::vector<NewBlock> made = cut_into_blocks(batch);
  if (made.empty()) return;
  const Instant earliest = std::ranges::min_element(made, {}, &NewBlock::earliest)->earliest;
  const Instant latest = std::ranges::max_element(made, {}, &NewBlock::latest)->latest;
  std::size_t bytes = 0;
  for (const NewBlock& block : made) bytes += block.batch.size();

  const auto segment = connection_.single<std::int64_t>(
      "INSERT INTO segments (day, grain, earliest, latest, bytes) VALUES (?, ?, ?, ?, ?) RETURNING id",
      day_of(earliest), grain, earliest, latest, bytes);
  if (id) {
    connection_.execute("DELETE FROM segments WHERE id = ?", id);
    connection_.execute("UPDATE segments SET id = ? WHERE id = ?", id, segment);
  } else {
    id = segment;
  }
  for (const NewBlock& block : made) {
    connection_.execute(R"(
        INSERT INTO blocks (segment_id, first_link, last_link, earliest, latest, batch)
        VALUES (?, ?, ?, ?, ?, ?))",
                        id, block.first_link, block.last_link, block.earliest, block.latest,
                        Blob{block.batch});
  }
  for (const Overview& overview : make_overviews(batch, earliest, grain)) {
    connection_.execute("INSERT INTO overviews VALUES (?, ?, ?, ?, ?, ?)", id, overview.link.workspace,
                        overview.link.id, overview.link.domain, Blob{overview.batch},
                        Blob{overview.link_counts});
  }
}

}  // namespace linnet::sql
