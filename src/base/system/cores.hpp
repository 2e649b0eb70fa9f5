#pragma once

#include <sched.h>

#include <vector>

namespace linnet {

/// The cores that the calling thread may run on. Empty if the system does not say.
inline std::vector<int> allowed_cores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

}  // namespace linnet
