#pragma once

#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

#include "base/gate.hpp"
#include "base/log.hpp"
#include "base/thread_pool.hpp"
#include "clicks/click_batch.hpp"
#include "clicks/click_ring.hpp"
#include "clicks/click_store.hpp"

namespace linnet {

struct ClickOptions {
  std::size_t ring_bytes = std::size_t{2} << 20;
  Milliseconds batch_interval{200};
  /// While the outbox takes nothing, clicks past this many are merged into one for each link.
  std::size_t max_waiting = 1'000'000;
};

/// Takes clicks from the HTTP threads' rings to the outbox, and from there to the click store.
///
/// Its state belongs to a thread of its own. Nothing here can make a redirect wait.
class ClickPipeline {
 public:
  /// One HTTP thread's way in.
  class Recorder {
   public:
    explicit Recorder(ClickPipeline& pipeline) : pipeline_(pipeline), ring_(pipeline.options_.ring_bytes) {}

    void record(const Visit& visit) {
      if (!ring_.push(visit)) count_only(visit);
      if (ring_.is_filling_up() && !has_called_.load(std::memory_order_relaxed)) call_for_draining();
    }

   private:
    friend ClickPipeline;

    void count_only(const Visit& visit);
    void call_for_draining();

    ClickPipeline& pipeline_;
    ClickRing ring_;
    std::atomic<bool> has_called_ = false;
    std::mutex overflow_mutex_;
    absl::flat_hash_map<std::pair<LinkId, bool>, Click> overflow_;
  };

  ClickPipeline(Outbox& outbox, ClickStore& store, const ClickOptions& options, const Log& log,
                Metrics& metrics);
  ~ClickPipeline() { std::ignore = stop(); }

  /// Call once nothing records any more. Blocks until every click is stored, and fails if some are lost.
  Result<> stop();

  /// Any thread but the pipeline's may call. The recorder lives as long as the pipeline.
  Recorder& add_recorder();

 private:
  void tick();
  void drain(Recorder& recorder);
  [[nodiscard]] bool is_bot_agent(std::string_view user_agent);
  Future<Done> commit_batch();
  void shed_detail();
  Future<Done> fold_outbox();
  Future<Result<bool>> fold_oldest();

  Outbox& outbox_;
  ClickStore& store_;
  ClickOptions options_;
  const Log& log_;
  LogThrottle warnings_;
  Meter& recorded_;
  Meter& counted_;
  Meter& shed_;
  Meter& failures_;

  Gate gate_;
  std::deque<Recorder> recorders_;
  absl::flat_hash_map<std::uint64_t, bool> bots_by_agent_;
  std::vector<Click> waiting_;
  /// How many of `waiting_` are merged already.
  std::size_t merged_ = 0;
  bool is_committing_ = false;
  bool is_folding_ = false;
  /// An earlier run may have left batches behind.
  bool has_unfolded_ = true;
  std::chrono::steady_clock::time_point next_fold_;
  ThreadPool thread_;
};

}  // namespace linnet
