#pragma once

#include <deque>

#include "base/async/gate.hpp"
#include "base/observe/metrics.hpp"
#include "links/link_copies.hpp"

namespace linnet {

/// Measures for how long a replica has lacked a change that this node has heard of.
///
/// It belongs to the resolver's thread.
class ReplicaLag {
 public:
  ReplicaLag(Replica& replica, std::size_t number, Gate& gate, Metrics& metrics);

  /// Updates the metric. Call often, with the node's own feed position. A lagging replica is asked for its
  /// position once a second.
  void measure(const FeedPosition& position);

 private:
  struct Sighting {
    SteadyTime at;
    FeedPosition position;
  };

  Future<Done> ask();

  Replica& replica_;
  Gate& gate_;
  Meter& lag_;
  /// The positions that the replica has not been seen to reach, oldest first.
  std::deque<Sighting> lacking_;
  FeedPosition newest_;
  SteadyTime next_question_;
  bool is_asking_ = false;
};

}  // namespace linnet
