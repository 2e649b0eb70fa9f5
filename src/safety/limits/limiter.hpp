#pragma once

#include <optional>

#include "base/crypto/crypto.hpp"
#include "base/observe/metrics.hpp"
#include "base/system/ip_address.hpp"
#include "links/model/ids.hpp"
#include "safety/limits/look_up_turns.hpp"
#include "safety/limits/rate_table.hpp"
#include "safety/safety_options.hpp"

namespace linnet {

enum class LimitName : std::uint8_t {
  anonymous,
  anonymous_total,
  network,
  user,
  token,
  workspace,
  target_domain,
  redirects,
  repeats,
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

  /// For the limits that each node keeps alone, and that pass over an address which may be everybody's. It
  /// never waits.
  Grant take_here(LimitName name, const Remote& from, Instant now, std::uint32_t wanted = 1);
  /// Zero if the address has some of such a limit left, and otherwise the time until it has.
  Seconds wait_for(LimitName name, const Remote& from, Instant now);

  /// An address's visit to a link, as the keys of its counts.
  struct Visit {
    std::uint64_t address;
    std::uint64_t address_and_link;
  };
  /// `code` is the link's key. It starts to bring in the memory that `admit_visit` will want, so call it
  /// early.
  [[nodiscard]] Visit expect_visit(const IpAddress& address, DomainId domain, std::string_view code) const;
  /// Counts it in the same way: against `redirects` if the link is new to the address, and otherwise against
  /// `repeats`. Nothing if it may be made.
  std::optional<Error> admit_visit(const Remote& from, const Visit& keys, Instant now);

  /// For the addresses that are past `unknown_codes`.
  LookUpTurns& look_up_turns() { return look_up_turns_; }

  /// Across the nodes, or on this one alone while the shared counters are down.
  Future<std::vector<Grant>> take(std::vector<Charge> charges, Instant now);

  /// Counts it, too.
  /// `domain` is for `target_domain`.
  Error refusal(LimitName name, Seconds wait, std::string_view domain = "");

 private:
  static constexpr std::size_t limit_count = 14;

  std::array<Limit, limit_count> limits_;
  std::array<Meter*, limit_count> refusals_{};
  std::uint64_t seed_;
  SharedCounters* shared_;
  /// Apart, so that a flood of visitors pushes no creator out.
  RateTable visitors_{std::size_t{2} << 20};
  RateTable creators_{std::size_t{8} << 20};
  /// The visits of each address to each link. A crowd's is among the most used, and so is kept.
  RateTable followed_{Pages::huge};
  LookUpTurns look_up_turns_;
};

}  // namespace linnet
