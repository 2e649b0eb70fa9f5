#pragma once

#include <optional>

#include "base/async/periodic.hpp"
#include "base/observe/log.hpp"
#include "telemetry/report_queue.hpp"

namespace linnet {

/// Writes a log line for each report of a request, on a thread of its own. Any thread may add.
class AccessLog {
 public:
  AccessLog(Milliseconds slow, const Log& log, Metrics& metrics);
  ~AccessLog();

  void add(RequestReport report) { queue_.push(std::move(report)); }

 private:
  void write_waiting();

  Milliseconds slow_;
  const Log& log_;
  ReportQueue queue_;
  std::optional<Periodic> writer_;
};

}  // namespace linnet
