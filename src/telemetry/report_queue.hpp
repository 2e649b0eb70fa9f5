#pragma once

#include <deque>
#include <mutex>

#include "base/observe/metrics.hpp"
#include "telemetry/request_report.hpp"

namespace linnet {

/// A bounded queue that takes reports from the HTTP threads to a thread that may block while it delivers
/// them. Reports that do not fit are dropped and counted. Any thread may call.
class ReportQueue {
 public:
  ReportQueue(std::size_t capacity, std::string_view kind, Metrics& metrics)
      : capacity_(capacity),
        dropped_(metrics.counter("linnet_telemetry_dropped_total",
                                 "Access log lines and traces that could not be delivered.",
                                 Metrics::label("kind", kind))) {}

  void push(RequestReport report) {
    const std::scoped_lock lock(mutex_);
    if (reports_.size() >= capacity_) return dropped_.add();
    reports_.push_back(std::move(report));
  }

  std::vector<RequestReport> take(std::size_t most) {
    const std::scoped_lock lock(mutex_);
    const auto end = reports_.begin() + static_cast<std::ptrdiff_t>(std::min(most, reports_.size()));
    std::vector<RequestReport> taken(std::make_move_iterator(reports_.begin()), std::make_move_iterator(end));
    reports_.erase(reports_.begin(), end);
    return taken;
  }

  void count_dropped(std::size_t reports) { dropped_.add(static_cast<std::int64_t>(reports)); }

 private:
  std::size_t capacity_;
  Meter& dropped_;
  std::mutex mutex_;
  std::deque<RequestReport> reports_;
};

}  // namespace linnet
