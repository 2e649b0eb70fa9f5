#pragma once

#include <absl/container/flat_hash_map.h>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/async/breaker.hpp"
#include "base/async/future.hpp"
#include "base/async/thread_pool.hpp"
#include "base/result.hpp"
#include "base/system/clock.hpp"
#include "base/system/ip_address.hpp"

namespace linnet {

/// A DNS client on c-ares, with threads of its own. Any thread may call.
class Dns {
 public:
  /// Each server is an IP address, with a port or without. With none, the system's are asked.
  Dns(std::vector<std::string> servers, const Log& log, Metrics& metrics)
      : servers_(std::move(servers)), breaker_("dns", "DNS", log, metrics) {}

  /// A name's TXT records, which are none if it does not exist. A failure or a time-out is `unavailable`.
  Future<Result<std::vector<std::string>>> text_records(std::string name);

  /// A host's IPv4 and IPv6 addresses, which are none if it does not exist. It blocks for up to 4 s.
  [[nodiscard]] Result<std::vector<IpAddress>> addresses_of(const std::string& host) const;
  [[nodiscard]] bool asks_the_system() const { return servers_.empty(); }

  /// Returns those of `hosts` that resolve to a private address. It takes about a second at most, and a host
  /// with no answer by then counts as public.
  Future<std::set<std::string>> private_hosts(std::set<std::string> hosts);

 private:
  struct Known {
    bool is_private;
    SteadyTime until;
  };

  void look_up(const std::vector<std::string>& hosts, SteadyTime deadline);

  std::vector<std::string> servers_;
  Breaker breaker_;
  std::mutex mutex_;
  absl::flat_hash_map<std::string, Known> known_;
  /// Look-ups in a row that got no answer at all.
  int silences_ = 0;
  SteadyTime next_probe_;
  ThreadPool thread_{"dns", 4};
};

}  // namespace linnet
