#pragma once

// The process's log, as lines of text or of JSON on standard error.

#include <fmt/core.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace spdlog {
class logger;
}

namespace linnet {

enum class LogLevel : std::uint8_t { info, warning, error, off };
enum class LogFormat : std::uint8_t { json, text };

/// A named value on a log line. With `is_number`, the JSON format writes the value without quotes.
struct LogField {
  std::string_view name;
  std::string value;
  bool is_number = false;
};

/// Lines on standard error, each with the id of the request that it was written for, if any. Any thread may
/// write.
class Log {
 public:
  explicit Log(LogLevel least, LogFormat format = LogFormat::text);

  template <class... Args>
  void info(fmt::format_string<Args...> format, Args&&... args) const {
    write(LogLevel::info, fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  void warning(fmt::format_string<Args...> format, Args&&... args) const {
    write(LogLevel::warning, fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  void error(fmt::format_string<Args...> format, Args&&... args) const {
    write(LogLevel::error, fmt::format(format, std::forward<Args>(args)...));
  }

  void write(LogLevel level, std::string_view message, std::vector<LogField> fields = {}) const;

 private:
  LogFormat format_;
  std::shared_ptr<spdlog::logger> logger_;
};

/// Keeps a lasting fault from flooding the log. Any thread may ask.
class LogThrottle {
 public:
  /// True at most once in ten seconds.
  bool admit();

 private:
  std::atomic<std::int64_t> quiet_until_{0};
};

}  // namespace linnet
