#include "base/async/executor.hpp"

#include <pthread.h>

#include "base/observe/bugs.hpp"

namespace linnet {
namespace {

thread_local Executor* employer = nullptr;

}  // namespace

Executor* Executor::current() { return employer; }

void Executor::run(Job& job) {
  try {
    job();
  } catch (...) {
    report_bug(std::current_exception());
  }
}

void Executor::adopt_this_thread(const std::string& name) {
  constexpr std::size_t longest_name = 15;
  employer = this;
  pthread_setname_np(pthread_self(), name.substr(0, longest_name).c_str());
}

}  // namespace linnet
