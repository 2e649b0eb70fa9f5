#include "base/observe/bugs.hpp"

#include <mutex>

#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"

namespace linnet {
namespace {

std::mutex bug_log_mutex;
const BugLog* current_bug_log = nullptr;
LogThrottle bug_lines;

std::string cause_of(const std::exception_ptr& bug) {
  try {
    std::rethrow_exception(bug);
  } catch (const std::exception& known) {
    return known.what();
  } catch (...) {
    return "an exception of an unknown type";
  }
}

}  // namespace

BugLog::BugLog(const Log& log, Metrics& metrics)
    : log_(log),
      count_(metrics.counter("linnet_background_failures_total", "Bugs that background work has met.")) {
  const std::scoped_lock lock(bug_log_mutex);
  current_bug_log = this;
}

BugLog::~BugLog() {
  const std::scoped_lock lock(bug_log_mutex);
  if (current_bug_log == this) current_bug_log = nullptr;
}

Error report_bug(const std::exception_ptr& bug) noexcept {
  const std::string line = "Background work met a bug, and goes on: " + cause_of(bug);
  const std::scoped_lock lock(bug_log_mutex);
  if (current_bug_log == nullptr) {
    Log(LogLevel::error).write(LogLevel::error, line);
  } else {
    current_bug_log->count_.add();
    if (bug_lines.admit()) current_bug_log->log_.write(LogLevel::error, line);
  }
  return {ErrorCode::unavailable, "The server met a bug. Its log has the details."};
}

}  // namespace linnet
