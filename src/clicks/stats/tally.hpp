#pragma once

#include "clicks/click_batch.hpp"
#include "clicks/stats/counts.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet {

/// Adds rows up into Stats. The rows must come one UTC day at a time, and match the query. For one thread.
class Tally {
 public:
  /// `query` and `labels` must outlive the tally. `labels` are those of the clicks that will be added.
  Tally(const StatsQuery& query, Labels& labels);

  /// Says which day the next rows are from.
  void start(Day day);
  void add(const Click& click);
  void add(const SketchRow& sketch) { visitors_.merge(sketch.visitors); }

  Stats finish();

 private:
  void end_day();

  const std::vector<Instant>& buckets_;
  Labels& labels_;
  Stats stats_;
  ByTrait<Counts<Label>> traits_;
  VisitorSketch visitors_;
  Day day_;
  std::size_t bucket_ = 0;
};

}  // namespace linnet
