#pragma once

#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>

namespace linnet {

/// Counts work in flight, so that an object's destructor can wait for the work that still uses the object.
/// Each piece of work holds a Pass, and the destructor calls `close`. Any thread may call.
class Gate {
  struct Leave {
    void operator()(Gate* gate) const {
      const std::scoped_lock lock(gate->mutex_);
      if (--gate->inside_ == 0) gate->emptied_.notify_all();
    }
  };

 public:
  using Pass = std::unique_ptr<Gate, Leave>;

  /// Returns a pass to hold while the work runs, or null once the gate is closed.
  [[nodiscard]] Pass enter() {
    const std::scoped_lock lock(mutex_);
    if (closed_) return nullptr;
    ++inside_;
    return Pass(this);
  }

  /// Refuses new passes, and blocks until every pass is destroyed. The caller must hold none.
  void close() {
    std::unique_lock lock(mutex_);
    closed_ = true;
    emptied_.wait(lock, [this] { return inside_ == 0; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable emptied_;
  std::size_t inside_ = 0;
  bool closed_ = false;
};

}  // namespace linnet
