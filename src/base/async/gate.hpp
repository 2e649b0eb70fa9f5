#pragma once

#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>

namespace linnet {

/// Counts work in flight, so that its owner can outlive it. Any thread may call.
class Gate {
  struct Leave {
    void operator()(Gate* gate) const {
      const std::scoped_lock lock(gate->mutex_);
      if (--gate->inside_ == 0) gate->emptied_.notify_all();
    }
  };

 public:
  using Pass = std::unique_ptr<Gate, Leave>;

  /// Null once the gate is closed.
  [[nodiscard]] Pass enter() {
    const std::scoped_lock lock(mutex_);
    if (closed_) return nullptr;
    ++inside_;
    return Pass(this);
  }

  /// Lets nobody else in, and blocks until every pass is given up.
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
