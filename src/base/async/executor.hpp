#pragma once

// Jobs, and the executors that run them. Work moves to another thread by being posted to its executor.

#include <absl/functional/any_invocable.h>

#include <string>

namespace linnet {

using Job = absl::AnyInvocable<void()>;

/// The interface of one or more threads that run jobs, such as a ThreadPool or an HTTP thread's event loop.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Any thread may post. The job never runs inside this call.
  virtual void post(Job job) = 0;

  /// The executor that the calling thread works for, or null.
  static Executor* current();

 protected:
  /// Runs a job. An exception goes to `report_bug`, so that the thread can go on to the next job.
  static void run(Job& job);
  /// Makes this executor the calling thread's `current()`, and names the thread for top and for profilers.
  void adopt_this_thread(const std::string& name);
};

}  // namespace linnet
