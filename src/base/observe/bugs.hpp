#pragma once

// Where an exception goes when no request is waiting for the work that threw it. Any thread may call.

#include <exception>

#include "base/result.hpp"

namespace linnet {

class Log;
class Meter;
class Metrics;

/// Directs `report_bug` to a log and a metric for as long as this object lives. Both must outlive it.
class BugLog {
 public:
  BugLog(const Log& log, Metrics& metrics);
  BugLog(BugLog&&) = delete;
  ~BugLog();

 private:
  friend Error report_bug(const std::exception_ptr& bug) noexcept;

  const Log& log_;
  Meter& count_;
};

/// Logs and counts an exception, on standard error if there is no BugLog. Returns an `unavailable` error to
/// give to whoever needed the failed work.
Error report_bug(const std::exception_ptr& bug) noexcept;

}  // namespace linnet
