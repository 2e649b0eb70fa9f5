#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/async/future.hpp"
#include "clicks/click_batch.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet {

struct ClickNews {
  std::vector<DecodedClick> clicks;
  /// Clicks that came faster than they were taken.
  std::uint64_t skipped = 0;
  bool is_last = false;
};

/// Tells of clicks as they happen. A slow listener holds up nothing. Any thread may call.
class LiveFeed {
 public:
  /// Listens for as long as it is held.
  class Listener {
   public:
    explicit Listener(Scope scope) : scope_(std::move(scope)) {}

    /// Settles when there are clicks, or after ten quiet seconds with none. One call may wait at a time.
    Future<ClickNews> next();
    void change_scope(Scope scope);

   private:
    friend LiveFeed;

    void tell(const ClickBatch& batch, bool is_last);

    std::mutex mutex_;
    Scope scope_;
    ClickNews news_;
    std::optional<Promise<ClickNews>> waiting_;
    std::chrono::steady_clock::time_point quiet_until_;
  };

  Result<std::shared_ptr<Listener>> listen(Scope scope);

  [[nodiscard]] bool has_listeners();
  /// Call at each batch, also an empty one.
  void publish(const ClickBatch& batch);
  /// Gives every listener its last news.
  void close();

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<Listener>> listeners_;
  bool is_closed_ = false;
};

}  // namespace linnet
