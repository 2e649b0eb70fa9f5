#pragma once

#include <atomic>
#include <string>

#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "base/result.hpp"

namespace linnet {

/// A circuit breaker: says whether an outside service is worth asking. The owner opens the breaker with
/// `trip` when the service stops answering, and closes it when a probe gets through, so that no request waits
/// to find out. Any thread may call.
class Breaker {
 public:
  /// `label` names the service in the metric. `name` names it in messages, where it starts a sentence.
  Breaker(std::string_view label, std::string name, const Log& log, Metrics& metrics)
      : name_(std::move(name)),
        log_(log),
        meter_(metrics.gauge("linnet_breaker_open", "Above 0 while a service is taken to be down.",
                             fmt::format("service=\"{}\"", label))) {}

  [[nodiscard]] bool is_open() const { return trips_and_closings_ % 2 == 1; }
  /// How many times the breaker has opened. Comparing two readings shows an outage between them.
  [[nodiscard]] std::uint64_t trips() const { return (trips_and_closings_ + 1) / 2; }

  /// Opens the breaker and logs `cause`. Returns false if the breaker was open already.
  bool trip(std::string_view cause) {
    if (trips_and_closings_.fetch_or(1) % 2 == 1) return false;
    meter_.add();
    log_.warning("{} does not answer: {}.", name_, cause);
    return true;
  }

  /// Closes the breaker, which must be open. Two threads must not close it for the same outage.
  void close() {
    ++trips_and_closings_;
    meter_.add(-1);
    log_.info("{} answers again.", name_);
  }

  /// The error for a request that the open breaker turns away. It names no address, since clients see it.
  [[nodiscard]] Error refusal() const { return unavailable("{} does not answer. Try again shortly.", name_); }

 private:
  std::string name_;
  const Log& log_;
  Meter& meter_;
  /// Goes up by one at each opening and each closing, so it is odd while the breaker is open.
  std::atomic<std::uint64_t> trips_and_closings_ = 0;
};

}  // namespace linnet
