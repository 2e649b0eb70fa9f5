#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/async/future.hpp"
#include "clicks/click_batch.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet {

/// What a listener of the LiveFeed gets at a time.
struct ClickNews {
  std::vector<DecodedClick> clicks;
  /// How many clicks were left out because the listener did not keep up.
  std::uint64_t skipped = 0;
  bool is_last = false;
};

/// Passes clicks to live listeners as they happen. A slow listener loses clicks, and holds up nothing. Any
/// thread may call.
class LiveFeed {
 public:
  /// A subscription to the clicks in a scope that a filter admits. It ends when its last shared pointer is
  /// dropped.
  class Listener {
   public:
    Listener(Scope scope, ClickFilter filter) : scope_(std::move(scope)), filter_(std::move(filter)) {}

    /// Settles when there are clicks, or after ten quiet seconds with none. One call may wait at a time.
    Future<ClickNews> next();
    void change_scope(Scope scope);

   private:
    friend LiveFeed;

    void tell(const ClickBatch& batch, bool is_last);

    std::mutex mutex_;
    Scope scope_;
    ClickFilter filter_;
    ClickNews news_;
    std::optional<Promise<ClickNews>> waiting_;
    std::chrono::steady_clock::time_point quiet_until_;
  };

  Result<std::shared_ptr<Listener>> listen(Scope scope, ClickFilter filter = {});

  [[nodiscard]] bool has_listeners();
  /// Call for each batch, even an empty one: the listeners' time-outs are checked only here.
  void publish(const ClickBatch& batch);
  /// Sends every listener news with `is_last` set, and refuses new listeners.
  void close();

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<Listener>> listeners_;
  bool is_closed_ = false;
};

}  // namespace linnet
