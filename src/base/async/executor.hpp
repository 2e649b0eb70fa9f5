#pragma once

#include <absl/functional/any_invocable.h>

#include <string>

namespace linnet {

using Job = absl::AnyInvocable<void()>;

/// One or more threads that run jobs.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Any thread may post. The job never runs inside this call.
  virtual void post(Job job) = 0;

  /// The executor that the calling thread works for, or null.
  static Executor* current();

 protected:
  /// An exception is reported, so that the thread goes on to the next job.
  static void run(Job& job);
  /// `name` shows in top and in profiles.
  void adopt_this_thread(const std::string& name);
};

}  // namespace linnet
