#include "backends/sql/clicks/segments.hpp"

#include <limits>

#include "backends/sql/clicks/segment_reader.hpp"
#include "base/async/thread_pool.hpp"
#include "clicks/stats/overviews.hpp"

namespace linnet::sql {
namespace {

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

std::vector<NewBlock> cut_into_blocks(const ClickBatch& batch, const DictionaryWriter& dictionary) {
  auto blocks = cut_into_blocks<Click>(batch.clicks, ClickColumns::most_rows,
                                       [&](auto clicks) { return ClickColumns::encode(clicks, dictionary); });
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
    Segment& segment = segments.back();
    segment.gaps = rows.read_or(segment.grain == Grain::raw ? gap::no_campaign : gap::of_early_roll_up);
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

void Segments::report_damage() const {
  if (undecodable_.lines.admit())
    log_.error(
        "A batch of clicks is damaged, or is from a newer version. It is kept as it is, and left out of the "
        "counts.");
}

bool Segments::load_whole(const Segment& segment, ClickBatch& batch) const {
  SegmentReader reader(*this, segment);
  const bool is_whole = std::ranges::all_of(blocks(segment, std::nullopt),
                                            [&](const Block& block) { return reader.load(block, batch); });
  if (!is_whole) undecodable_.segments.insert(segment.id);
  return is_whole;
}

void Segments::take(const Segment& segment, ClickBatch& batch,
                    const std::function<bool(LinkId)>& is_unwanted) const {
  const std::vector<Block> all = blocks(segment, std::nullopt);
  SegmentReader reader(*this, segment);
  std::vector<std::int64_t> taken;
  for (const Block& block : all) {
    if (reader.load(block, batch) ||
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
  connection_.execute("DELETE FROM dictionaries WHERE segment_id = ?", segment.id);
  connection_.execute("DELETE FROM segments WHERE id = ?", segment.id);
}

void Segments::write(const ClickBatch& batch, Grain grain, std::optional<std::int64_t> id) const {
  const DictionaryWriter dictionary(batch.labels, batch.clicks);
  const std::vector<NewBlock> made = cut_into_blocks(batch, dictionary);
  if (made.empty()) return;
  const Instant earliest = std::ranges::min_element(made, {}, &NewBlock::earliest)->earliest;
  const Instant latest = std::ranges::max_element(made, {}, &NewBlock::latest)->latest;
  Gaps gaps = 0;
  for (const Click& click : batch.clicks) gaps |= click.gaps;
  std::size_t bytes = 0;
  for (const NewBlock& block : made) bytes += block.batch.size();
  bytes = std::max(bytes, batch.clicks.size() * Segment::least_row_bytes);

  const auto segment = connection_.single<std::int64_t>(
      "INSERT INTO segments (day, grain, earliest, latest, bytes, gaps) VALUES (?, ?, ?, ?, ?, ?) RETURNING "
      "id",
      day_of(earliest), grain, earliest, latest, bytes, gaps);
  if (id) {
    connection_.execute("DELETE FROM segments WHERE id = ?", id);
    connection_.execute("UPDATE segments SET id = ? WHERE id = ?", id, segment);
  } else {
    id = segment;
  }
  connection_.execute(
      "INSERT INTO dictionaries VALUES (?1, ?2) ON CONFLICT (segment_id) DO UPDATE SET labels = ?2", id,
      Blob{dictionary.encode()});
  for (const NewBlock& block : made) {
    connection_.execute(R"(
        INSERT INTO blocks (segment_id, first_link, last_link, earliest, latest, batch)
        VALUES (?, ?, ?, ?, ?, ?))",
                        id, block.first_link, block.last_link, block.earliest, block.latest,
                        Blob{block.batch});
  }
  for (const Overview& overview : make_overviews(batch, dictionary)) {
    connection_.execute("INSERT INTO overviews VALUES (?, ?, ?, ?, ?, ?)", id, overview.link.workspace,
                        overview.link.id, overview.link.domain, Blob{overview.sums},
                        Blob{overview.link_counts});
  }
}

}  // namespace linnet::sql
