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

/// A thread's CPU priority. `low` is for long jobs that nobody waits for, and gets about a quarter of a busy
/// core.
enum class Priority : std::uint8_t { normal, low };

/// Lets other threads have the core: on a thread of low priority, sleeps briefly after each millisecond of
/// work. Long jobs call this often. Otherwise Linux would leave such a job a core to itself, while other
/// threads queued on the next core.
void give_way();

/// Background threads that share one queue. With one thread, jobs run one at a time and in order. Any thread
/// may post. A pool must not be destroyed by one of its own threads.
class ThreadPool final : public Executor {
 public:
  ThreadPool(const std::string& name, std::size_t threads, Priority priority = Priority::normal);
  /// Runs the queued jobs and any that they post, drops the delayed jobs, and joins the threads.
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

/// A future that becomes ready after `span`. The pool must live until then.
inline Future<Done> sleep_on(ThreadPool& pool, std::chrono::steady_clock::duration span) {
  Promise<Done> promise;
  Future<Done> slept = promise.future();
  pool.post_after(span, [promise = std::move(promise)]() mutable { promise.set({}); });
  return slept;
}

}  // namespace linnet
