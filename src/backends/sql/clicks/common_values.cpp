#include "backends/sql/clicks/queries.hpp"
#include "backends/sql/clicks/segment_reader.hpp"
#include "clicks/stats/value_visitors.hpp"

namespace linnet::sql {
namespace {

/// Adds one segment's visitors to the counts of their values.
class SegmentVisitors {
 public:
  SegmentVisitors(const Segments& segments, const Segment& segment, const CommonValuesQuery& query,
                  ValueVisitors& visitors)
      : reader_(segments, segment), day_(segment.day), query_(query), visitors_(visitors) {}

  void read() {
    const auto add_columns = [&](const ClickColumns& block, RowList& rows) {
      rows.keep([&](std::size_t row) { return block.bots[row] == 0; });
      for (const Trait trait : query_.traits) add(trait, block, rows);
    };
    const auto add_batch = [&](const ClickBatch& batch) {
      for (const Trait trait : query_.traits) add(trait, batch);
    };
    reader_.scan(query_.scope, query_.period, {add_columns, add_batch});
  }

 private:
  void add(Trait trait, const ClickColumns& block, const RowList& rows) {
    const Dictionary* const dictionary = reader_.dictionary();
    if (dictionary == nullptr) return;
    std::vector<ValueVisitors::Count*>& counts = by_index_[trait];
    counts.resize(dictionary->values(trait).size());
    for (const std::size_t row : rows) {
      const std::uint64_t index = block.traits[trait][row];
      if (index == 0 || index >= counts.size()) continue;
      if (counts[index] == nullptr) counts[index] = &visitors_.of(trait, dictionary->values(trait)[index]);
      const bool is_known = ValueVisitors::go_together(trait, static_cast<Gaps>(block.gaps[row]));
      counts[index]->add(day_, is_known ? block.visitor(row) : Visitor{});
    }
  }

  void add(Trait trait, const ClickBatch& batch) {
    const auto count = [&](const auto& row, Visitor visitor) {
      const bool is_known = ValueVisitors::go_together(trait, row.gaps);
      visitors_.of(trait, batch.labels.text(row.traits[trait])).add(day_, is_known ? visitor : Visitor{});
    };
    for (const Click& click : batch.clicks) {
      if (!click.is_bot) count(click, click.visitor);
    }
    for (const SketchRow& sketch : batch.sketches) {
      const std::vector<Visitor> hashes = sketch.visitors.sample().hashes;
      for (const Visitor visitor : std::span(hashes).first(std::min(hashes.size(), query_.least_visitors)))
        count(sketch, visitor);
    }
  }

  SegmentReader reader_;
  Day day_;
  const CommonValuesQuery& query_;
  ValueVisitors& visitors_;
  /// By index in the dictionary. Null until a row has the value.
  ByTrait<std::vector<ValueVisitors::Count*>> by_index_;
};

}  // namespace

CommonValues read_common_values(const Segments& segments, const CommonValuesQuery& query) {
  ValueVisitors visitors(query.least_visitors);
  for (const Segment& segment : segments.during(query.period))
    SegmentVisitors(segments, segment, query, visitors).read();
  return visitors.common();
}

}  // namespace linnet::sql
