#include "base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <chrono>

#include "base/unicode.hpp"

namespace linnet {
namespace {

spdlog::level::level_enum to_spdlog(LogLevel level) {
  switch (level) {
    case LogLevel::info: return spdlog::level::info;
    case LogLevel::warning: return spdlog::level::warn;
    case LogLevel::error: return spdlog::level::err;
    case LogLevel::off: break;
  }
  return spdlog::level::off;
}

}  // namespace

Log::Log(LogLevel least)
    : logger_(std::make_shared<spdlog::logger>("linnet", std::make_shared<spdlog::sinks::stderr_sink_mt>())) {
  logger_->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
  logger_->set_level(to_spdlog(least));
}

void Log::write(LogLevel level, std::string_view line) const {
  const std::string safe = printable(line);
  logger_->log(to_spdlog(level), spdlog::string_view_t(safe));
}

bool LogThrottle::admit() {
  constexpr std::int64_t quiet_seconds = 10;
  const auto now =
      std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
  std::int64_t until = quiet_until_.load();
  return now >= until && quiet_until_.compare_exchange_strong(until, now + quiet_seconds);
}

}  // namespace linnet
