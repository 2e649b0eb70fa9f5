#pragma once

#include <fmt/core.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace spdlog {
class logger;
}

namespace linnet {

enum class LogLevel : std::uint8_t { info, warning, error, off };

/// Lines on standard error. Any thread may write.
class Log {
 public:
  explicit Log(LogLevel least);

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

 private:
  void write(LogLevel level, std::string_view line) const;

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
