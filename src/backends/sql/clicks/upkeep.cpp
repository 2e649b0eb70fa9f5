#include "backends/sql/clicks/upkeep.hpp"

#include "backends/sql/clicks/segment_reader.hpp"
#include "clicks/enrich/visitor_keys.hpp"
#include "clicks/stats/roll_up.hpp"

namespace linnet::sql {
namespace {

/// Segments are merged until they are no longer small. They stay of a size that is quick to rewrite, and to
/// read whole where a question's period cuts through one.
constexpr std::size_t small_bytes = std::size_t{3} << 20;
constexpr std::size_t merged_bytes = std::size_t{6} << 20;

/// Replaces the segments in `old` by one segment at `grain`. Changes nothing if one of them cannot be
/// decoded, and the next step then skips that segment.
void rewrite(const Segments& segments, std::span<const Segment> old, Grain grain) {
  ClickBatch batch;
  std::size_t bytes = 0;
  for (const Segment& segment : old) bytes += segment.bytes;
  batch.clicks.reserve(bytes / Segment::least_row_bytes);
  if (!std::ranges::all_of(old, [&](const Segment& segment) { return segments.load_whole(segment, batch); }))
    return;
  for (const Segment& segment : old) segments.remove(segment);
  sort_by_link(batch);
  if (grain != Grain::raw) roll_up(batch, grain);
  segments.write(batch, grain);
}

bool age_one(const Segments& segments, const Retention& retention, Instant now) {
  std::vector<Segment> old;
  for (const Grain grain : {Grain::raw, Grain::minute, Grain::quarter_hour, Grain::day}) {
    if (!old.empty()) break;
    old = segments.select("WHERE grain = ? AND day < ? LIMIT ?", grain, retention.first_day(grain, now),
                          segments.passed_over().size() + 1);
    std::erase_if(old, [&](const Segment& one) {
      return segments.passed_over().contains(one.id) && retention.grain_for(one.day, now) != Grain::gone;
    });
  }
  if (old.empty()) return false;
  old.resize(1);
  if (const Grain coarser = retention.grain_for(old.front().day, now); coarser == Grain::gone) {
    segments.remove(old.front());
  } else {
    rewrite(segments, old, coarser);
  }
  segments.connection().ask_for_empty_log();
  return true;
}

/// Rewrites one raw segment of the early form as columns, which filters read many times faster.
bool convert_one(const Segments& segments) {
  std::vector<Segment> early = segments.select("WHERE gaps IS NULL AND grain = 0 ORDER BY id DESC LIMIT ?",
                                               segments.passed_over().size() + 1);
  std::erase_if(early, [&](const Segment& one) { return segments.passed_over().contains(one.id); });
  if (early.empty()) return false;
  rewrite(segments, std::span(early).first(1), Grain::raw);
  return true;
}

/// Picks the small segments of one day to merge. While the day's clicks still come, a segment waits until
/// those after it are together several times its size. So a click is rewritten only a few times, and the
/// segments stay few.
std::span<const Segment> choose_to_merge(std::span<const Segment> small, bool day_is_over) {
  constexpr std::size_t least_count = 8;
  constexpr std::size_t growth = 3;
  if (!day_is_over) {
    std::size_t after = 0;
    for (const Segment& segment : small) after += segment.bytes;
    for (; !small.empty(); small = small.subspan(1)) {
      after -= small.front().bytes;
      if (small.front().bytes * growth <= after) break;
    }
    if (small.size() < least_count) return {};
  }
  std::size_t bytes = 0;
  return take_while(small, [&](const Segment& segment) { return (bytes += segment.bytes) <= merged_bytes; });
}

bool merge_some(const Segments& segments, Instant now) {
  std::vector<Segment> all = segments.select(R"(
      WHERE bytes < ?1 AND (grain, day) IN (
        SELECT grain, day FROM segments WHERE bytes < ?1 GROUP BY grain, day HAVING count(*) > 1)
      ORDER BY day, grain, earliest)",
                                             small_bytes);
  std::erase_if(all, [&](const Segment& one) { return segments.passed_over().contains(one.id); });
  for (std::span<const Segment> rest = all; !rest.empty();) {
    const Segment first = rest.front();
    const auto small = take_while(
        rest, [&](const Segment& one) { return one.day == first.day && one.grain == first.grain; });
    const auto chosen = choose_to_merge(small, first.day < day_of(now));
    if (chosen.size() < 2) continue;
    rewrite(segments, chosen, first.grain);
    return true;
  }
  return false;
}

}  // namespace

void drop_expired_rows(Connection& connection, const Retention& retention, Instant now) {
  connection.execute("DELETE FROM misses WHERE day < ?", retention.first_day(Grain::raw, now));
  if (connection.single<Day>("DELETE FROM visitor_keys WHERE day < ? RETURNING day",
                             day_of(now - VisitorKeys::grace)))
    connection.ask_for_empty_log();
}

bool tidy_step(const Segments& segments, const Retention& retention, Instant now) {
  Connection& connection = segments.connection();
  drop_expired_rows(connection, retention, now);
  // Erasing comes first. It walks down the segments' ids, so no merge may give old clicks a new id meanwhile.
  return erase_step(segments) || age_one(segments, retention, now) || convert_one(segments) ||
         merge_some(segments, now);
}

void start_erasing(Connection& connection, std::span<const LinkId> links, Instant now) {
  for (const LinkId link : links) {
    connection.execute(R"(
      INSERT INTO erasures VALUES (?1, ?2, (SELECT coalesce(max(id), 0) FROM segments))
      ON CONFLICT (link_id) DO UPDATE SET erased_at = ?2, next_segment = excluded.next_segment)",
                       link, now);
  }
}

bool erase_step(const Segments& segments) {
  constexpr std::size_t most_to_look_at = 100;
  Connection& connection = segments.connection();
  const auto first =
      connection.single<std::int64_t>("SELECT max(next_segment) FROM erasures WHERE next_segment > 0");
  if (!first) return false;
  std::vector<LinkId> links;
  for (Query rows = connection.query(
           "SELECT link_id FROM erasures WHERE next_segment > 0 AND next_segment = ? ORDER BY link_id",
           first);
       rows.next();)
    links.push_back(rows.read<LinkId>());
  const std::vector<Segment> candidates =
      segments.select("WHERE id <= ? ORDER BY id DESC LIMIT ?", first, most_to_look_at);
  const auto is_erased = [&](LinkId link) { return std::ranges::binary_search(links, link); };
  const auto is_its = [&](const auto& row) { return is_erased(row.link.id); };
  std::int64_t next = 0;
  for (const Segment& segment : candidates) {
    next = segment.id - 1;
    ClickBatch batch;
    SegmentReader reader(segments, segment);
    // A segment with an unreadable block is rewritten too, since its overviews may count the links' clicks in
    // that block.
    const bool is_readable = std::ranges::all_of(
        segments.blocks(segment, links), [&](const Block& block) { return reader.load(block, batch); });
    if (is_readable && std::ranges::none_of(batch.clicks, is_its) &&
        std::ranges::none_of(batch.sketches, is_its))
      continue;

    batch.clear_rows();
    segments.take(segment, batch, is_erased);
    std::erase_if(batch.clicks, is_its);
    std::erase_if(batch.sketches, is_its);
    segments.write(batch, segment.grain, segment.id);
    break;
  }
  connection.execute("UPDATE erasures SET next_segment = ? WHERE next_segment > 0 AND next_segment = ?", next,
                     first);
  if (next == 0) connection.ask_for_empty_log();
  return true;
}

}  // namespace linnet::sql
