#include <tuple>

#include "backends/sql/clicks/queries.hpp"
#include "backends/sql/clicks/segment_reader.hpp"
#include "clicks/stats/raw_cursor.hpp"

namespace linnet::sql {
namespace {

/// Orders clicks newest first. Those of one millisecond go by their contents, so that merging segments cannot
/// upset a cursor.
bool is_newer(const DecodedClick& a, const DecodedClick& b) {
  const auto order = [](const DecodedClick& click) {
    return std::tie(click.at, click.link.id, click.visitor, click.weight, click.is_bot, click.traits.values);
  };
  return order(a) > order(b);
}

/// Finds at least the `count` newest of a query's clicks in a period, if there are so many. The clicks of one
/// millisecond are never split.
///
/// A workspace's newest clicks lie in any of a segment's blocks. So a first pass reads only their times, and
/// narrows the period, and a second decodes the few that are left in it.
class NewestClicks {
 public:
  NewestClicks(const Segments& segments, const RawQuery& query, Period period, std::size_t count)
      : segments_(segments), query_(query), period_(period), count_(count) {}

  /// Newest first.
  std::vector<DecodedClick> find() {
    std::vector<Segment> raw = segments_.during(period_);
    std::erase_if(raw, [](const Segment& segment) { return segment.grain != Grain::raw; });
    std::ranges::sort(raw, std::greater(), &Segment::latest);
    for (const Segment& segment : raw) {
      if (segment.latest < period_.from) break;
      SegmentReader reader(segments_, segment);
      for (const Block& block : narrow_period(reader, segment)) decode(reader, block);
      std::erase_if(clicks_, [&](const DecodedClick& click) { return !period_.contains(click.at); });
    }
    std::ranges::sort(clicks_, is_newer);
    return std::move(clicks_);
  }

 private:
  /// Gives the blocks that have any of the clicks, each with the time of its latest.
  std::vector<Block> narrow_period(SegmentReader& reader, const Segment& segment) {
    std::vector<Block> blocks = segments_.blocks(segment, query_.scope.links);
    std::ranges::sort(blocks, std::greater(), &Block::latest);
    for (Block& block : blocks) {
      Instant latest = Instant::min();
      const auto note = [&](Instant at) {
        times_.push_back(at);
        latest = std::max(latest, at);
      };
      const auto in_columns = [&](const ClickColumns& columns, RowList& rows) {
        reader.narrow(query_.filter, columns, rows);
        for (const std::size_t row : rows) note(columns.at(row));
      };
      const auto in_batch = [&](const ClickBatch& batch) {
        for (const Click& click : batch.clicks) {
          if (query_.filter.admits(click.traits, batch.labels)) note(click.at);
        }
      };
      reader.scan(block, query_.scope, period_, {in_columns, in_batch});
      block.latest = latest;
      if (times_.size() < count_) continue;
      const auto oldest_needed = times_.begin() + static_cast<std::ptrdiff_t>(count_ - 1);
      std::ranges::nth_element(times_, oldest_needed, std::greater());
      period_.from = *oldest_needed;
      times_.resize(count_);
    }
    return blocks;
  }

  void decode(SegmentReader& reader, const Block& block) {
    const auto from_columns = [&](const ClickColumns& columns, RowList& rows) {
      reader.narrow(query_.filter, columns, rows);
      const Dictionary* const dictionary = reader.dictionary();
      if (dictionary == nullptr) return;
      for (const std::size_t row : rows) {
        DecodedClick& click = clicks_.emplace_back(columns.bare_click<std::string>(row));
        for (const Trait trait : all_traits) click.traits[trait] = columns.value(trait, row, *dictionary);
      }
    };
    const auto from_batch = [&](const ClickBatch& batch) {
      for (const Click& click : batch.clicks) {
        if (query_.filter.admits(click.traits, batch.labels))
          clicks_.push_back(decode_click(click, batch.labels));
      }
    };
    reader.scan(block, query_.scope, period_, {from_columns, from_batch});
  }

  const Segments& segments_;
  const RawQuery& query_;
  Period period_;
  std::size_t count_;
  /// Of the newest clicks so far.
  std::vector<Instant> times_;
  std::vector<DecodedClick> clicks_;
};

}  // namespace

Result<Page<DecodedClick>> read_raw_clicks(const Segments& segments, const RawQuery& query) {
  TRY_ASSIGN(const auto cursor, RawCursor::parse(query.cursor));
  TRY(check_filter(segments, query.scope, query.period, query.filter, Grain::raw));
  std::vector<DecodedClick> clicks;
  if (query.period.contains(cursor.at))
    clicks = NewestClicks(segments, query, {cursor.at, cursor.at + Milliseconds(1)}, 1).find();
  const std::size_t first = std::min(cursor.given, clicks.size());
  if (const Period older{query.period.from, std::min(query.period.to, cursor.at)}; older.from < older.to)
    std::ranges::move(NewestClicks(segments, query, older, query.limit + 1).find(),
                      std::back_inserter(clicks));

  Page<DecodedClick> page;
  if (clicks.size() > first + query.limit) {
    clicks.resize(first + query.limit);
    const Instant last = clicks.back().at;
    page.next_cursor =
        RawCursor{last, static_cast<std::size_t>(std::ranges::count(clicks, last, &DecodedClick::at))}.text();
  }
  std::ranges::move(std::span(clicks).subspan(first), std::back_inserter(page.items));
  return page;
}

}  // namespace linnet::sql
