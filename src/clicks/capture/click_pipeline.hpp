#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

#include "base/async/gate.hpp"
#include "base/async/thread_pool.hpp"
#include "clicks/capture/batch_builder.hpp"
#include "clicks/capture/click_ring.hpp"
#include "clicks/capture/live_feed.hpp"
#include "clicks/outbox/click_folder.hpp"
#include "clicks/outbox/outbox_writer.hpp"

namespace linnet {

/// Takes visits from the HTTP threads' rings to the outbox, and from there to the click store.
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
    ClickBatch take_overflow();

    ClickPipeline& pipeline_;
    ClickRing ring_;
    std::atomic<bool> has_called_ = false;
    std::mutex overflow_mutex_;
    BareCounts overflow_;
  };

  /// Sees each batch, on the pipeline's thread. It may be null.
  using Observer = std::function<void(const ClickBatch&)>;

  ClickPipeline(Outbox& outbox, ClickStore& store, ClickOptions options, Countries countries,
                Observer observer, const Clock& clock, const Log& log, Metrics& metrics);
  ~ClickPipeline() { std::ignore = stop(); }

  /// Call once nothing records any more. Blocks until every click is stored, and fails if some are lost.
  Result<> stop();

  /// Any thread but the pipeline's may call. The recorder lives as long as the pipeline.
  Recorder& add_recorder();

  /// By the rules that its click would be counted by. Any thread may call.
  Future<AgentKind> kind_of(std::string user_agent);

  LiveFeed& live() { return live_; }

 private:
  Future<Done> start(Countries countries);
  void tick();
  /// Starts `work` unless it is running already.
  template <class Work>
  void run_alone(Gate& gate, bool& is_running, const Work& work);
  void drain(Recorder& recorder);
  void seal_batch();
  Future<Done> store_batches(bool is_last);
  Future<Result<>> store_last_batches();

  const ClickOptions options_;
  const Clock& clock_;
  Observer observer_;
  Meter& is_ready_;
  Gate gate_;
  /// For work that waits on the click store.
  Gate store_gate_;
  LiveFeed live_;
  std::deque<Recorder> recorders_;
  /// Visits wait here until the rules are loaded and there is a builder.
  std::optional<ClickRing> early_visits_;
  std::optional<BatchBuilder> builder_;
  /// For the loader's thread, which is free once it has set this.
  std::shared_ptr<const AgentRules> agents_;
  VisitorKeys keys_;
  OutboxWriter writer_;
  ClickFolder folder_;
  bool is_renewing_ = false;
  bool is_writing_ = false;
  bool is_folding_ = false;
  ThreadPool thread_;
  ThreadPool loader_;
};

}  // namespace linnet
