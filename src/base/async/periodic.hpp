#pragma once

#include <algorithm>
#include <functional>

#include "base/async/future.hpp"
#include "base/async/gate.hpp"
#include "base/async/thread_pool.hpp"
#include "base/result.hpp"
#include "base/system/clock.hpp"

namespace linnet {

/// Runs a job again and again on a thread of its own, until it is destroyed. The first run is within a
/// second.
class Periodic {
 public:
  /// The job returns true to be run again at once. An error is ignored here, so the job must log its own. An
  /// exception is reported, and the job runs again after the usual pause.
  using Work = std::function<Future<Result<bool>>()>;

  /// Wraps `work` so that a run does nothing while `is_wanted` returns false.
  static Work only_while(std::function<bool()> is_wanted, Work work) {
    return [is_wanted = std::move(is_wanted), work = std::move(work)] {
      return is_wanted() ? work() : ready<Result<bool>>(false);
    };
  }

  /// The pause between runs is `rest`, or `rest_factor` times the last run's duration if that is longer, up
  /// to `longest_rest`. Give that cap with a large factor, since a run may be slow only because the process
  /// was held up.
  Periodic(const std::string& name, Milliseconds rest, Work work, int rest_factor = 0,
           Milliseconds longest_rest = Milliseconds::max())
      : rest_(rest),
        longest_rest_(longest_rest),
        rest_factor_(rest_factor),
        work_(std::move(work)),
        thread_(name, 1, Priority::low) {
    run_after(std::min<Milliseconds>(rest, Seconds(1)));
  }
  ~Periodic() { gate_.close(); }

 private:
  void run_after(Milliseconds delay) {
    thread_.post_after(delay, [this] {
      Gate::Pass pass = gate_.enter();
      if (!pass) return;
      const auto start = std::chrono::steady_clock::now();
      catching(work_).then(thread_, [this, start, pass = std::move(pass)](const Future<Result<bool>>& done) {
        const auto spent = std::chrono::ceil<Milliseconds>(std::chrono::steady_clock::now() - start);
        run_after(done.take().value_or(false) ? Milliseconds(0)
                                              : std::clamp(spent * rest_factor_, rest_, longest_rest_));
      });
    });
  }

  Milliseconds rest_;
  Milliseconds longest_rest_;
  int rest_factor_;
  Work work_;
  Gate gate_;
  ThreadPool thread_;
};

}  // namespace linnet
