#pragma once

#include "clicks/click_batch.hpp"
#include "clicks/columns/click_columns.hpp"
#include "clicks/stats/breakdowns.hpp"
#include "clicks/stats/overviews.hpp"

namespace linnet {

/// Adds rows up into Stats, in any of the forms that a segment has them in. Segments must come in order of
/// day, and the rows that are added must match the query. For one thread.
class Tally {
 public:
  /// `query` must outlive the tally.
  explicit Tally(const StatsQuery& query);

  /// Says which day the next rows are from.
  void start(Day day);
  /// Says which dictionary the next blocks and sums refer to. It must last until `end_segment`. Not needed
  /// for the series alone.
  void use(const Dictionary& dictionary);
  void end_segment();

  void add(const Click& click, const Labels& labels);
  void add(const SketchRow& sketch) { visitors_.merge(sketch.visitors); }
  void add(const ClickColumns& block, RowList rows);
  /// It counts their gaps too.
  void add(const Sums& sums);

  /// These take the rows of the scope and the period, whatever the filter.
  void count_gaps(const Click& click) { stats_.gaps.add(click.gaps, click.is_bot ? 0 : click.weight); }
  void count_gaps(const ClickColumns& block, const RowList& rows);

  Stats finish();

 private:
  void add_values(Trait trait, const ClickColumns& block, const RowList& rows);
  void end_day();

  const StatsQuery& query_;
  Stats stats_;
  Breakdowns breakdowns_;
  Day day_;
  VisitorSketch visitors_;
  /// The day's clicks, by the minute. Every bucket starts on one.
  Counts<std::uint32_t> minutes_;
  Counts<std::uint32_t> bot_minutes_;
  const Dictionary* dictionary_ = nullptr;
  /// The segment's clicks, by index in the dictionary.
  ByTrait<std::vector<std::uint64_t>> by_index_;
};

}  // namespace linnet
