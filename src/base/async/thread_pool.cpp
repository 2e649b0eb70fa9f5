#include "base/async/thread_pool.hpp"

#include <sched.h>
#include <sys/resource.h>

namespace linnet {
namespace {

/// When this thread's job began, or last slept in `give_way`. Set only on threads of low priority.
thread_local std::optional<std::chrono::steady_clock::time_point> working_since;
/// Until when `give_way` takes its longer pause, because other threads were seen to want the core.
thread_local auto crowded_until = std::chrono::steady_clock::time_point::min();

}  // namespace

void give_way() {
  using namespace std::chrono_literals;
  if (!working_since) return;
  const auto start = std::chrono::steady_clock::now();
  if (start - *working_since < 1ms) return;
  const auto pause = start < crowded_until ? 2000us : 100us;
  std::this_thread::sleep_for(pause);
  const auto end = std::chrono::steady_clock::now();
  // Waking late shows that others wanted the core.
  if (end - start > pause + 300us) crowded_until = end + 20ms;
  working_since = end;
}

ThreadPool::ThreadPool(const std::string& name, std::size_t threads, Priority priority) {
  for (std::size_t i = 0; i < threads; ++i) {
    threads_.emplace_back([this, name, priority] {
      adopt_this_thread(name);
      // A batch thread gets its fair share of the CPU, but its waking does not interrupt an HTTP thread.
      // So on a busy core, redirects go first and background jobs gather into batches.
      const sched_param none{};
      sched_setscheduler(0, SCHED_BATCH, &none);
      // On Linux, setpriority changes only the calling thread, not the whole process.
      if (priority == Priority::low) setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
      work(priority);
    });
  }
}

ThreadPool::~ThreadPool() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::post(Job job) {
  // Notifies under the lock: once the lock is released, the job may run and lead to this pool's destruction.
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  wake_.notify_one();
}

void ThreadPool::post_after(std::chrono::steady_clock::duration delay, Job job) {
  const std::scoped_lock lock(mutex_);
  delayed_.emplace(std::chrono::steady_clock::now() + delay, std::move(job));
  wake_.notify_one();
}

void ThreadPool::work(Priority priority) {
  std::unique_lock lock(mutex_);
  while (!stopping_ || !jobs_.empty()) {
    if (!stopping_ && !delayed_.empty() && delayed_.begin()->first <= std::chrono::steady_clock::now()) {
      jobs_.push_back(std::move(delayed_.extract(delayed_.begin()).mapped()));
    }
    if (!jobs_.empty()) {
      Job job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      if (priority == Priority::low) working_since = std::chrono::steady_clock::now();
      run(job);
      job = nullptr;
      lock.lock();
    } else if (delayed_.empty()) {
      wake_.wait(lock);
    } else {
      const auto due = delayed_.begin()->first;
      wake_.wait_until(lock, due);
    }
  }
}

}  // namespace linnet
