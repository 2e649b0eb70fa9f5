#pragma once

#include <functional>

#include "base/clock.hpp"
#include "base/future.hpp"
#include "base/gate.hpp"
#include "base/result.hpp"
#include "base/thread_pool.hpp"

namespace linnet {

/// Runs a job again and again on a thread of its own, until it is destroyed. The first run is within a
/// second.
class Periodic {
 public:
  /// The job answers true to be run again at once. A failure is for the job's own parts to log.
  using Work = std::function<Future<Result<bool>>()>;

  Periodic(const std::string& name, Milliseconds rest, Work work)
      : rest_(rest), work_(std::move(work)), thread_(name, 1, Priority::low) {
    run_after(std::min<Milliseconds>(rest, Seconds(1)));
  }
  ~Periodic() { gate_.close(); }

 private:
  void run_after(Milliseconds delay) {
    thread_.post_after(delay, [this] {
      Gate::Pass pass = gate_.enter();
      if (!pass) return;
      work_().then(thread_, [this, pass = std::move(pass)](const Future<Result<bool>>& done) {
        run_after(done.take().value_or(false) ? Milliseconds(0) : rest_);
      });
    });
  }

  Milliseconds rest_;
  Work work_;
  Gate gate_;
  ThreadPool thread_;
};

}  // namespace linnet
