#pragma once

// Future, a value that arrives later and the return type of every coroutine, and Promise, its producer's end.
//
// The hand-over: the producer and the consumer may be on different threads, and share a Rendezvous. The
// producer stores the value, the consumer stores its continuation, and each then sets `one_arrived` with an
// atomic exchange. Whichever finds the flag set already came second, sees what the other stored, and starts
// the continuation. So the continuation runs exactly once, with no lock.
//
// A coroutine starts at once, on the caller's thread. After each co_await it resumes on the executor that it
// was running on, or, if it had none, on the producer's thread. Two rules keep coroutines safe:
// - Take a parameter by value unless the caller awaits the result while the argument lives.
// - Make no lambda or braced aggregate inside a co_await expression: g++ 12 destroys it twice.

#include <atomic>
#include <condition_variable>
#include <coroutine>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <utility>

#include "base/async/executor.hpp"
#include "base/observe/bugs.hpp"
#include "base/observe/trace.hpp"

namespace linnet {

/// The state that a Future's producer and consumer share. Whichever comes second starts the continuation.
template <class T>
struct Rendezvous {
  Rendezvous() = default;
  Rendezvous(Rendezvous&&) = delete;
  ~Rendezvous() {
    if (bug) report_bug(bug);
  }

  std::optional<T> value;
  /// The exception that the producer threw in place of a value. If no consumer takes the exception, the
  /// destructor reports it.
  std::exception_ptr bug;
  /// Where the continuation must run. If null, it runs on the producer's thread.
  Executor* home = nullptr;
  Job continuation;
  /// The trace of a coroutine that is waiting.
  std::shared_ptr<Trace> trace;
  std::atomic<bool> one_arrived = false;

  /// The producer's half, called once `value` or `bug` is stored. `may_nest` lets the continuation run inside
  /// this call, if the calling thread works for `home`.
  void publish(bool may_nest) {
    if (!one_arrived.exchange(true, std::memory_order_acq_rel)) return;
    Job job = std::exchange(continuation, nullptr);
    if (home == nullptr || (may_nest && home == Executor::current())) {
      job();
    } else {
      home->post(std::move(job));
    }
  }

  /// The consumer's half. Returns false if the producer came first: the job then stays in `continuation`, and
  /// the caller must go on by itself.
  bool subscribe(Executor* executor, Job job) {
    home = executor;
    continuation = std::move(job);
    return !one_arrived.exchange(true, std::memory_order_acq_rel);
  }
};

/// A value that arrives later. A future has one consumer, on any thread, who takes the value once: by
/// co_await, `wait` or `then`.
template <class T>
class [[nodiscard]] Future {
 public:
  struct promise_type;

  explicit Future(std::shared_ptr<Rendezvous<T>> state) : state_(std::move(state)) {}
  Future(Future&&) noexcept = default;
  Future& operator=(Future&&) noexcept = default;

  [[nodiscard]] bool await_ready() const { return state_->one_arrived.load(std::memory_order_acquire); }
  [[nodiscard]] bool await_suspend(std::coroutine_handle<> waiter) const {
    return state_->subscribe(Executor::current(), resumption_of(waiter, state_->trace));
  }
  T await_resume() const { return take(); }  // NOLINT(modernize-use-nodiscard): Done is there to be dropped.

  /// The value of a future that is ready. Throws what its producer threw.
  T take() const {  // NOLINT(modernize-use-nodiscard)
    std::optional<T>& value = state_->value;
    if (!value) std::rethrow_exception(std::exchange(state_->bug, nullptr));
    return std::move(*value);
  }

  /// Blocks until the value is there. For start-up, shutdown, tests and threads that are meant to block. On
  /// an executor that the producer needs, it would deadlock.
  T wait() {
    std::mutex mutex;
    std::condition_variable signal;
    bool ready = false;
    const bool must_wait = state_->subscribe(nullptr, [&] {
      const std::scoped_lock lock(mutex);
      ready = true;
      signal.notify_one();
    });
    std::unique_lock lock(mutex);
    signal.wait(lock, [&] { return ready || !must_wait; });
    return take();
  }

  /// Calls `receive` with this future once it is ready: on `executor`, and never inside this call.
  template <class Receive>
  void then(Executor& executor, Receive receive) && {
    const auto state = state_;
    Job job = [self = std::move(*this), receive = std::move(receive)]() mutable { receive(std::move(self)); };
    if (!state->subscribe(&executor, std::move(job)))
      executor.post(std::exchange(state->continuation, nullptr));
  }

  /// Lets the work go on with nobody waiting for it. If it throws, that is reported.
  void detach() && { state_.reset(); }

 private:
  std::shared_ptr<Rendezvous<T>> state_;
};

template <class T>
struct Future<T>::promise_type {
  struct Finish : std::suspend_always {
    // The coroutine's frame is destroyed before the result is published, so that the consumer finds the
    // coroutine's arguments already released.
    void await_suspend(std::coroutine_handle<promise_type> self) noexcept {
      const auto finished = std::move(self.promise().state);
      self.destroy();
      finished->publish(true);
    }
  };

  Future get_return_object() { return Future(state); }
  std::suspend_never initial_suspend() noexcept { return {}; }
  Finish final_suspend() noexcept { return {}; }
  void return_value(T value) { state->value.emplace(std::move(value)); }
  void unhandled_exception() { state->bug = std::current_exception(); }

  std::shared_ptr<Rendezvous<T>> state = std::make_shared<Rendezvous<T>>();
};

/// The producer's end of a Future. Any thread may settle the promise, once, with `set` or `fail`. A promise
/// that is destroyed unsettled fails its future.
template <class T>
class Promise {
 public:
  Promise() = default;
  Promise(Promise&&) noexcept = default;
  Promise& operator=(Promise&&) = delete;
  ~Promise() {
    if (state_) fail(std::make_exception_ptr(std::logic_error("A promise was dropped without a value.")));
  }

  /// Call once, before the promise is settled.
  Future<T> future() { return Future<T>(state_); }

  void set(T value) {
    state_->value.emplace(std::move(value));
    std::exchange(state_, nullptr)->publish(false);
  }

  void fail(const std::exception_ptr& bug) {
    state_->bug = bug;
    std::exchange(state_, nullptr)->publish(false);
  }

 private:
  std::shared_ptr<Rendezvous<T>> state_ = std::make_shared<Rendezvous<T>>();
};

/// A future that already has its value.
template <class T>
Future<T> ready(T value) {
  co_return std::move(value);
}

/// Awaits `work`, and turns an exception into a reported bug and an `unavailable` error. For a caller that
/// has waiters to answer, or a flag to clear, whatever happens.
template <class T>
Future<Result<T>> catching(Future<Result<T>> work) {
  try {
    co_return co_await work;
  } catch (...) {
    co_return report_bug(std::current_exception());
  }
}

/// Calls `start` and treats its future as the overload above does. Also catches what `start` throws before it
/// has a future to return.
template <class Start>
auto catching(const Start& start) -> decltype(start()) {
  try {
    return catching(start());
  } catch (...) {
    return ready<decltype(start().take())>(report_bug(std::current_exception()));
  }
}

/// Runs `work` on `executor`.
template <class Work>
auto run_on(Executor& executor, Work work) -> Future<decltype(work())> {
  Promise<decltype(work())> promise;
  auto future = promise.future();
  executor.post([promise = std::move(promise), work = std::move(work)]() mutable {
    try {
      promise.set(work());
    } catch (...) {
      promise.fail(std::current_exception());
    }
  });
  return future;
}

/// `co_await MoveTo(executor)` takes the rest of a coroutine to that executor.
class MoveTo : public std::suspend_always {
 public:
  explicit MoveTo(Executor& executor) : executor_(&executor) {}
  void await_suspend(std::coroutine_handle<> waiter) { executor_->post(resumption_of(waiter, trace_)); }

 private:
  Executor* executor_;
  std::shared_ptr<Trace> trace_;
};

}  // namespace linnet
