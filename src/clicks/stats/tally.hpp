#pragma once

#include "clicks/click_batch.hpp"
#include "clicks/stats/counts.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet {

/// Adds rows up into Stats. They must come a UTC day at a time, and be ones that the query asks for.
class Tally {
 public:
  /// Both must outlive this. `labels` are those of the clicks that will be added.
  Tally(const StatsQuery& query, Labels& labels);

  /// What follows is of this day.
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
