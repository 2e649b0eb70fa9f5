#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/async/executor.hpp"
#include "base/async/future.hpp"
#include "base/result.hpp"

namespace linnet {

/// Low is for long jobs that nobody waits for. On a busy core they get about a quarter of it.
enum class Priority : std::uint8_t { normal, low };

/// For long jobs to call often. After a millisecond's work, a thread of low priority sleeps a moment. Linux
/// would otherwise leave it a core to itself for as long as it ran, while others queued on the next.
void give_way();

/// Background threads that share one queue. With one thread, jobs run one at a time and in order.
class ThreadPool final : public Executor {
 public:
  ThreadPool(const std::string& name, std::size_t threads, Priority priority = Priority::normal);
  /// Runs what is queued and what that posts, and drops the delayed jobs.
  ~ThreadPool() override;

  void post(Job job) override;
  void post_after(std::chrono::steady_clock::duration delay, Job job);

 private:
  void work(Priority priority);

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Job> jobs_;
  std::multimap<std::chrono::steady_clock::time_point, Job> delayed_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

/// The pool must last until then.
inline Future<Done> sleep_on(ThreadPool& pool, std::chrono::steady_clock::duration span) {
  Promise<Done> promise;
  Future<Done> slept = promise.future();
  pool.post_after(span, [promise = std::move(promise)]() mutable { promise.set({}); });
  return slept;
}

}  // namespace linnet
