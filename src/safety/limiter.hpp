#pragma once

#include "base/crypto.hpp"
#include "base/ip_address.hpp"
#include "base/metrics.hpp"
#include "safety/rate_table.hpp"
#include "safety/safety_options.hpp"

namespace linnet {

enum class LimitName : std::uint8_t {
  anonymous,
  network,
  user,
  token,
  workspace,
  target_domain,
  redirects,
  unknown_codes,
  wrong_keys,
  reports,
  imports,
  challenges
};

/// Every rate limit. Any thread may call.
class Limiter {
 public:
  /// `secret` is the same on every node. `shared` may be null.
  Limiter(const RateLimits& limits, const SipKey& secret, SharedCounters* shared, Metrics& metrics);

  /// A charge against a limit that is off is always granted.
  [[nodiscard]] Charge charge(LimitName name, std::string_view subject, std::uint32_t wanted = 1) const;

  /// For the limits that each node keeps alone, and that pass over private addresses. It never waits.
  Grant take_here(LimitName name, const IpAddress& address, Instant now, std::uint32_t wanted = 1);
  /// Makes a `take_here` that follows quicker.
  void expect(LimitName name, const IpAddress& address) const {
    visitors_.prefetch(charge(name, address.customer()));
  }
  /// Zero if the address has some of such a limit left, and otherwise the time until it has.
  Seconds wait_for(LimitName name, const IpAddress& address, Instant now);

  /// Across the nodes, or on this one alone while the shared counters are down.
  Future<std::vector<Grant>> take(std::vector<Charge> charges, Instant now);

  /// Counts it, too.
  Error refusal(LimitName name, Seconds wait);

 private:
  static constexpr std::size_t limit_count = 12;

  std::array<Limit, limit_count> limits_;
  std::array<Meter*, limit_count> refusals_{};
  std::uint64_t seed_;
  SharedCounters* shared_;
  /// Apart, so that a flood of visitors pushes no creator out.
  RateTable visitors_{std::size_t{2} << 20};
  RateTable creators_{std::size_t{8} << 20};
};

}  // namespace linnet
