#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "base/async/future.hpp"

namespace linnet {

/// Lets any number of callers share one piece of work, such as a read of the newest state, with only one run
/// of it under way at a time. Any thread may call.
///
/// A caller is answered by a run that starts after it asked, since the run that is under way may have read
/// too early. A run starts on the thread of the caller who finds none under way. An exception in it is
/// reported, and becomes an outage for its waiters.
template <class T = Done>
class SingleFlight {
 public:
  using Work = std::function<Future<Result<T>>()>;
  /// An optional delay between runs. It is given the number of callers that the last run answered.
  using Pause = std::function<Future<Done>(std::size_t answered)>;

  /// What `work` refers to must live for as long as any caller waits.
  explicit SingleFlight(Work work, Pause pause = nullptr)
      : state_(std::make_shared<State>(std::move(work), std::move(pause))) {}

  Future<Result<T>> run() {
    std::unique_lock lock(state_->mutex);
    auto answer = state_->waiting.emplace_back().future();
    const bool is_first = !std::exchange(state_->is_running, true);
    lock.unlock();
    if (is_first) serve(state_).detach();
    return answer;
  }

 private:
  using Waiters = std::vector<Promise<Result<T>>>;

  /// Shared with the `serve` coroutine, since the last waiter may destroy the SingleFlight as soon as it is
  /// answered.
  struct State {
    State(Work its_work, Pause its_pause) : work(std::move(its_work)), pause(std::move(its_pause)) {}

    Waiters take_waiters() {
      const std::scoped_lock lock(mutex);
      is_running = !waiting.empty();
      return std::exchange(waiting, {});
    }

    Work work;
    Pause pause;
    std::mutex mutex;
    Waiters waiting;
    bool is_running = false;
  };

  static Future<Done> serve(std::shared_ptr<State> state) {
    for (Waiters round = state->take_waiters(); !round.empty(); round = state->take_waiters()) {
      const Result<T> outcome = co_await catching(state->work);
      for (Promise<Result<T>>& waiter : round) waiter.set(outcome);
      if (state->pause) co_await state->pause(round.size());
    }
    co_return Done{};
  }

  std::shared_ptr<State> state_;
};

}  // namespace linnet
