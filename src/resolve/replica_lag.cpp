#include "resolve/replica_lag.hpp"

namespace linnet {

ReplicaLag::ReplicaLag(Replica& replica, std::size_t number, Gate& gate, Metrics& metrics)
    : replica_(replica),
      gate_(gate),
      lag_(metrics.stopwatch("linnet_replica_lag_seconds",
                             "For how long a replica has lacked a change that this node knows of.",
                             Metrics::label("replica", std::to_string(number)))) {}

void ReplicaLag::measure(const FeedPosition& position) {
  constexpr std::size_t most_sightings = 3600;
  const SteadyTime now = std::chrono::steady_clock::now();
  if (now < next_question_) return;
  next_question_ = now + Seconds(1);
  // After a fail-over, the feed may have gone back.
  if (!position.covers(newest_)) lacking_.clear();
  if (position != newest_) {
    if (lacking_.size() == most_sightings) lacking_.pop_back();
    lacking_.push_back({now, position});
    newest_ = position;
  }
  if (lacking_.empty()) return;
  if (is_asking_) return lag_.set(now - lacking_.front().at);
  ask().detach();
}

Future<Done> ReplicaLag::ask() {
  const Gate::Pass pass = gate_.enter();
  if (!pass) co_return Done{};
  is_asking_ = true;
  const Result<FeedPosition> reached = co_await catching(replica_.position());
  is_asking_ = false;
  while (reached && !lacking_.empty() && reached->covers(lacking_.front().position)) lacking_.pop_front();
  const SteadyTime now = std::chrono::steady_clock::now();
  lag_.set(now - (lacking_.empty() ? now : lacking_.front().at));
  co_return Done{};
}

}  // namespace linnet
