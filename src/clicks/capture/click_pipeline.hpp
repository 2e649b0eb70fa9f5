#pragma once

// The way from a redirect to the click store.
//
// An HTTP thread copies each visit into its own ClickRing. Every `batch_interval`, or sooner if a ring is
// filling up, the pipeline's thread drains the rings into a BatchBuilder. At each interval, the OutboxWriter
// commits the batch to the outbox, this node's queue on disk, where it survives a crash. The ClickFolder
// later "folds" the outbox's batches, which is to add them to the click store.
//
// No stage makes the one before it wait. If a ring is full or the outbox takes nothing, clicks are "shed":
// they become BareCounts, which lose the detail and keep each link's count.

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
#include "clicks/capture/sole_address.hpp"
#include "clicks/outbox/click_folder.hpp"
#include "clicks/outbox/outbox_writer.hpp"

namespace linnet {

/// Takes visits from the HTTP threads' rings to the outbox, and from there to the click store. Its state
/// belongs to a thread of its own. The outbox and the store must outlive the pipeline.
class ClickPipeline {
 public:
  /// Records the visits of one HTTP thread. Only that thread may call `record`.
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
    /// Whether a drain has been posted to the pipeline's thread, and has yet to end.
    std::atomic<bool> has_called_ = false;
    std::mutex overflow_mutex_;
    BareCounts overflow_;
  };

  /// Receives each batch, on the pipeline's thread. May be null.
  using Observer = std::function<void(const ClickBatch&)>;

  /// The pipeline loads the `agents` of `rules` itself.
  ClickPipeline(Outbox& outbox, ClickStore& store, ClickOptions options, VisitorRules rules,
                Observer observer, const Clock& clock, const Log& log, Metrics& metrics);
  ~ClickPipeline() { std::ignore = stop(); }

  /// Call once nothing records any more. Blocks until every click is in the outbox or the click store, and
  /// fails if some were lost.
  Result<> stop();

  /// Any thread but the pipeline's may call. The recorder lives as long as the pipeline.
  Recorder& add_recorder();

  /// The address that all the latest visitors had, if they had one.
  [[nodiscard]] std::optional<IpAddress> sole_address() const { return sole_address_.get(); }

  /// Classifies a user agent by the rules that clicks are counted by. Any thread may call.
  Future<AgentKind> kind_of(std::string user_agent);

  LiveFeed& live() { return live_; }

 private:
  Future<Done> start(VisitorRules rules);
  void tick();
  /// Starts `work`, unless `is_running` shows that its last run has not ended, or the gate is closed.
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
  /// Counts the work that waits on the click store. It is apart from `gate_`, so that `stop` can write the
  /// outbox while that store is stalled.
  Gate store_gate_;
  LiveFeed live_;
  std::deque<Recorder> recorders_;
  /// Holds visits until the user-agent rules are loaded and `builder_` exists.
  std::optional<ClickRing> early_visits_;
  std::optional<BatchBuilder> builder_;
  SoleAddress sole_address_;
  /// Only the loader's thread uses this pointer: it loads the rules, and then serves `kind_of`.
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
