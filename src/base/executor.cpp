#include "base/executor.hpp"

#include <pthread.h>

namespace linnet {
namespace {

thread_local Executor* employer = nullptr;

}  // namespace

Executor* Executor::current() { return employer; }

void Executor::adopt_this_thread(const std::string& name) {
  constexpr std::size_t longest_name = 15;
  employer = this;
  pthread_setname_np(pthread_self(), name.substr(0, longest_name).c_str());
}

}  // namespace linnet
