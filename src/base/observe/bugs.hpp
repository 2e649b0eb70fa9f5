#pragma once

// Where an exception goes when no request is waiting for the work that threw it. Any thread may call.

#include <exception>

#include "base/result.hpp"

namespace linnet {

class Log;
class Meter;
class Metrics;

/// While one lives, `report_bug` logs and counts through it. The log and the metrics must outlive it.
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

/// Writes to standard error if there is no BugLog. Gives the error for whoever needed that work.
Error report_bug(const std::exception_ptr& bug) noexcept;

}  // namespace linnet
