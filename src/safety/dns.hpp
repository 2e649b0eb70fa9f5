#pragma once

#include <string>
#include <vector>

#include "base/future.hpp"
#include "base/result.hpp"
#include "base/thread_pool.hpp"

namespace linnet {

/// Asks DNS, on a thread of its own. Any thread may call.
class Dns {
 public:
  /// Each server is an IP address, with a port or without. With none, the system's are asked.
  explicit Dns(std::vector<std::string> servers) : servers_(std::move(servers)) {}

  /// A name's TXT records, which are none if it does not exist. A failure or a time-out is `unavailable`.
  Future<Result<std::vector<std::string>>> text_records(std::string name);

 private:
  std::vector<std::string> servers_;
  ThreadPool thread_{"dns", 1};
};

}  // namespace linnet
