#pragma once

#include <atomic>
#include <string>

#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "base/result.hpp"

namespace linnet {

/// Says whether an outside service is worth asking. It opens when the service stops answering, and its owner
/// closes it when a probe gets through, so that no request waits to find out. Any thread may call.
class Breaker {
 public:
  /// `label` is for its metric, and `name` starts a sentence.
  Breaker(std::string_view label, std::string name, const Log& log, Metrics& metrics)
      : name_(std::move(name)),
        log_(log),
        meter_(metrics.gauge("linnet_breaker_open", "Above 0 while a service is taken to be down.",
                             fmt::format("service=\"{}\"", label))) {}

  [[nodiscard]] bool is_open() const { return trips_and_closings_ % 2 == 1; }
  /// Changes whenever it opens.
  [[nodiscard]] std::uint64_t trips() const { return (trips_and_closings_ + 1) / 2; }

  /// False if it was open already.
  bool trip(std::string_view cause) {
    if (trips_and_closings_.fetch_or(1) % 2 == 1) return false;
    meter_.add();
    log_.warning("{} does not answer: {}.", name_, cause);
    return true;
  }

  /// For the one who tripped it.
  void close() {
    ++trips_and_closings_;
    meter_.add(-1);
    log_.info("{} answers again.", name_);
  }

  /// It names no address, since any caller may read it.
  [[nodiscard]] Error refusal() const { return unavailable("{} does not answer. Try again shortly.", name_); }

 private:
  std::string name_;
  const Log& log_;
  Meter& meter_;
  std::atomic<std::uint64_t> trips_and_closings_ = 0;
};

}  // namespace linnet
