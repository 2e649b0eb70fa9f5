#include "backends/sql/clicks/queries.hpp"

#include "backends/sql/clicks/segment_reader.hpp"
#include "clicks/stats/link_ranking.hpp"
#include "clicks/stats/tally.hpp"

namespace linnet::sql {
namespace {

void count_links(const ClickColumns& block, const RowList& rows, LinkCounts& counts) {
  for (const std::size_t row : rows)
    counts.add(LinkId{block.links[row]}, block.bots[row] != 0 ? 0 : block.weights[row]);
}

void add_stored_link_counts(const Segments& segments, const Segment& segment, const Scope& scope,
                            LinkRanking& ranking) {
  Query rows = segments.connection().query(R"(
      SELECT link_counts FROM overviews
      WHERE segment_id = ?1 AND workspace_id = ?2 AND link_id = 0 AND (?3 IS NULL OR domain_id = ?3))",
                                           segment.id, scope.workspace, scope.domain);
  while (rows.next()) ranking.add(rows.read<std::string_view>());
}

/// Adds one segment's part of the answer to a tally.
class SegmentStats {
 public:
  SegmentStats(const Segments& segments, const Segment& segment, const StatsQuery& query, Tally& tally)
      : segments_(segments), segment_(segment), query_(query), tally_(tally), reader_(segments, segment) {}

  void read(LinkRanking& ranking) {
    const Scope& scope = query_.scope;
    tally_.start(segment_.day);
    if (query_.filter.empty() && segment_.lies_within(query_.period)) {
      const std::vector<LinkId> answered = add_overviews();
      if (scope.links) {
        std::vector<LinkId> rest;
        std::ranges::set_difference(*scope.links, answered, std::back_inserter(rest));
        add_rows({scope.workspace, scope.domain, std::move(rest)}, nullptr);
      }
      if (query_.depth == Depth::links) add_stored_link_counts(segments_, segment_, scope, ranking);
    } else {
      LinkCounts counts;
      add_rows(scope, query_.depth == Depth::links ? &counts : nullptr);
      ranking.add(counts.bytes());
    }
    tally_.end_segment();
  }

 private:
  /// False if the dictionary is needed, and cannot be decoded.
  bool use_dictionary() {
    if (query_.depth == Depth::series) return true;
    const Dictionary* const dictionary = reader_.dictionary();
    if (dictionary != nullptr) tally_.use(*dictionary);
    return dictionary != nullptr;
  }

  /// Returns the links that the overviews cover.
  std::vector<LinkId> add_overviews() {
    const Scope& scope = query_.scope;
    if (scope.links && scope.links->empty()) return {};
    Query rows = segments_.connection().query(R"(
        SELECT link_id, domain_id, batch FROM overviews
        WHERE segment_id = ? AND workspace_id = ? AND link_id BETWEEN ? AND ? ORDER BY link_id)",
                                              segment_.id, scope.workspace,
                                              scope.links ? scope.links->front() : LinkId{},
                                              scope.links ? scope.links->back() : LinkId{});
    std::vector<LinkId> links;
    while (rows.next()) {
      const LinkRef link{rows.read<LinkId>(), scope.workspace, rows.read<DomainId>()};
      if (!scope.covers(link)) continue;
      const auto bytes = rows.read<std::string_view>();
      if (const std::optional<Sums> sums = Sums::decode(bytes)) {
        if (use_dictionary()) tally_.add(*sums);
      } else if (ClickBatch batch; reader_.load_early_overview(bytes, batch)) {
        add_batch(batch, nullptr);
      }
      links.push_back(link.id);
    }
    return links;
  }

  void add_rows(const Scope& scope, LinkCounts* counts) {
    const auto add_columns = [&](const ClickColumns& block, RowList& rows) {
      tally_.count_gaps(block, rows);
      reader_.narrow(query_.filter, block, rows);
      if (rows.empty() || !use_dictionary()) return;
      tally_.add(block, rows);
      if (counts != nullptr) count_links(block, rows, *counts);
    };
    reader_.scan(scope, query_.period,
                 {add_columns, [&](const ClickBatch& batch) { add_batch(batch, counts); }});
  }

  void add_batch(const ClickBatch& batch, LinkCounts* counts) {
    for (const Click& click : batch.clicks) {
      tally_.count_gaps(click);
      if (!query_.filter.admits(click.traits, batch.labels)) continue;
      tally_.add(click, batch.labels);
      if (counts != nullptr && !click.is_bot) counts->add(click.link.id, click.weight);
    }
    for (const SketchRow& sketch : batch.sketches) {
      if (query_.filter.admits(sketch.traits, batch.labels)) tally_.add(sketch);
    }
  }

  const Segments& segments_;
  const Segment& segment_;
  const StatsQuery& query_;
  Tally& tally_;
  SegmentReader reader_;
};

}  // namespace

Result<> check_filter(const Segments& segments, const Scope& scope, const Period& period,
                      const ClickFilter& filter, Grain coarsest) {
  return require_answerable(filter, period, [&](const Period& part, Gaps wanted) {
    std::optional<Instant> end;
    const auto note = [&](Instant at, Gaps gaps) {
      if ((gaps & wanted) != 0) end = std::max(end.value_or(at), end_of_row(at, gaps));
    };
    const SegmentReader::Receiver receiver{[&](const ClickColumns& block, RowList& rows) {
                                             for (const std::size_t row : rows)
                                               note(block.at(row), static_cast<Gaps>(block.gaps[row]));
                                           },
                                           [&](const ClickBatch& batch) {
                                             for (const Click& click : batch.clicks)
                                               note(click.at, click.gaps);
                                           }};
    std::vector<Segment> all = segments.during(part);
    std::ranges::reverse(all);
    for (const Segment& segment : all) {
      if (end && *end >= segment.day + std::chrono::days(1)) break;
      if ((segment.gaps & wanted) != 0 && segment.grain <= coarsest)
        SegmentReader(segments, segment).scan(scope, part, receiver);
    }
    return end;
  });
}

Result<Stats> read_stats(const Segments& segments, const StatsQuery& query) {
  TRY(check_filter(segments, query.scope, query.period, query.filter));
  Tally tally(query);
  LinkRanking ranking;
  for (const Segment& segment : segments.during(query.period))
    SegmentStats(segments, segment, query, tally).read(ranking);
  Stats stats = tally.finish();
  stats.link_counts = std::move(ranking).take_lists();
  stats.grain = segments.connection()
                    .single<Grain>("SELECT max(grain) FROM segments WHERE day BETWEEN ? AND ?",
                                   day_of(query.period.from), day_of(query.period.to - Milliseconds(1)))
                    .value_or(Grain::raw);
  return stats;
}

Result<std::vector<Share<LinkId>>> read_top(const Segments& segments, const Scope& scope,
                                            const Period& period, std::size_t limit,
                                            const ClickFilter& filter) {
  TRY(check_filter(segments, scope, period, filter));
  LinkRanking ranking;
  for (const Segment& segment : segments.during(period)) {
    if (filter.empty() && segment.lies_within(period)) {
      add_stored_link_counts(segments, segment, scope, ranking);
      continue;
    }
    LinkCounts counts;
    SegmentReader reader(segments, segment);
    const auto add_columns = [&](const ClickColumns& block, RowList& rows) {
      reader.narrow(filter, block, rows);
      count_links(block, rows, counts);
    };
    const auto add_batch = [&](const ClickBatch& batch) {
      for (const Click& click : batch.clicks) {
        if (!click.is_bot && filter.admits(click.traits, batch.labels))
          counts.add(click.link.id, click.weight);
      }
    };
    reader.scan(scope, period, {add_columns, add_batch});
    ranking.add(counts.bytes());
  }
  return ranking.top(limit, scope.links);
}

}  // namespace linnet::sql
