#pragma once

// The event loop of an HTTP thread. One turn waits in epoll, tells each ready descriptor's watcher, and then
// runs the jobs that were posted. Other threads reach the loop only through `post`, which wakes it with an
// eventfd. That is how a coroutine that waited for another thread resumes on its HTTP thread.

#include <sys/epoll.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <vector>

#include "base/async/executor.hpp"
#include "base/system/clock.hpp"
#include "base/system/file.hpp"

namespace linnet::http {

/// Receives the epoll events of a descriptor.
class Watcher {
 public:
  virtual ~Watcher() = default;
  virtual void on_events(std::uint32_t events) = 0;
};

/// An epoll loop that is also an Executor. Any thread may `post`. All else is for the thread that calls
/// `turn`.
class EventLoop final : public Executor, private Watcher {
 public:
  EventLoop();

  using Executor::adopt_this_thread;
  void post(Job job) override;

  /// The watcher must outlive the turn in which its descriptor is closed or forgotten.
  [[nodiscard]] bool watch(int descriptor, std::uint32_t events, Watcher& watcher);
  /// Gives a descriptor, watched yet or not, to another watcher. Epoll then reports its current state afresh.
  [[nodiscard]] bool rewatch(int descriptor, std::uint32_t events, Watcher& watcher);
  void forget(int descriptor);

  /// Waits for at most `longest`, tells the watchers, and then runs what was posted.
  void turn(std::chrono::milliseconds longest);

  /// When this turn began.
  [[nodiscard]] SteadyTime now() const { return now_; }

 private:
  void on_events(std::uint32_t events) override;

  Descriptor epoll_;
  Descriptor wake_;
  SteadyTime now_ = std::chrono::steady_clock::now();
  std::array<epoll_event, 128> events_{};
  bool was_woken_ = false;
  std::vector<Job> running_;

  std::mutex mutex_;
  std::vector<Job> posted_;
};

}  // namespace linnet::http
