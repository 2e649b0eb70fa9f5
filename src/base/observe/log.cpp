#include "base/observe/log.hpp"

#include <poll.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include <chrono>
#include <climits>
#include <mutex>

#include "base/json/json_writer.hpp"
#include "base/observe/trace.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

/// Standard error. While its reader takes nothing, lines are dropped, so that a stuck collector stops no
/// thread.
class ImpatientSink final : public spdlog::sinks::base_sink<std::mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    if (!send(unsent_, 0)) return;
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    unsent_.assign(line.data(), line.size());
    send(unsent_, patience_ms);
  }
  void flush_() override {}

  /// Writes `bytes` to standard error, removing what was written. Returns whether all of them were.
  static bool send(std::string& bytes, int wait_ms) {
    pollfd output{STDERR_FILENO, POLLOUT, 0};
    while (!bytes.empty() && poll(&output, 1, wait_ms) == 1) {
      // A pipe that polls as writable has room for PIPE_BUF bytes, so this write cannot block.
      const ssize_t count =
          ::write(STDERR_FILENO, bytes.data(), std::min<std::size_t>(bytes.size(), PIPE_BUF));
      if (count <= 0) break;
      bytes.erase(0, count);
    }
    return bytes.empty();
  }

  static constexpr int patience_ms = 50;
  /// The rest of the line during which standard error stalled. It is sent first, so that no line is left cut.
  std::string unsent_;
};

spdlog::level::level_enum to_spdlog(LogLevel level) {
  switch (level) {
    case LogLevel::info: return spdlog::level::info;
    case LogLevel::warning: return spdlog::level::warn;
    case LogLevel::error: return spdlog::level::err;
    case LogLevel::off: break;
  }
  return spdlog::level::off;
}

/// A JSON line without its opening brace, which spdlog's pattern writes along with the time and the level.
std::string json_members(std::string_view message, const std::vector<LogField>& fields) {
  JsonWriter out;
  out.begin_object().name("message").string(printable(message));
  for (const auto& [name, value, is_number] : fields) {
    out.name(name);
    is_number ? out.raw(value) : out.string(printable(value));
  }
  return out.end_object().take().substr(1);
}

std::string words(std::string_view message, const std::vector<LogField>& fields) {
  std::string line(message);
  for (const LogField& field : fields) line += fmt::format(" {}={}", field.name, field.value);
  return printable(line);
}

}  // namespace

Log::Log(LogLevel least, LogFormat format)
    : format_(format),
      logger_(std::make_shared<spdlog::logger>("linnet", std::make_shared<ImpatientSink>())) {
  logger_->set_pattern(format == LogFormat::json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)"
                                                 : "%Y-%m-%dT%H:%M:%S.%eZ %l: %v",
                       spdlog::pattern_time_type::utc);
  logger_->set_level(to_spdlog(least));
}

void Log::write(LogLevel level, std::string_view message, std::vector<LogField> fields) const {
  if (!logger_->should_log(to_spdlog(level))) return;
  if (const Trace* const trace = Trace::current()) fields.push_back({"request_id", trace->request_id()});
  const std::string line =
      format_ == LogFormat::json ? json_members(message, fields) : words(message, fields);
  logger_->log(to_spdlog(level), spdlog::string_view_t(line));
}

bool LogThrottle::admit() {
  constexpr std::int64_t quiet_seconds = 10;
  const auto now =
      std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
  std::int64_t until = quiet_until_.load();
  return now >= until && quiet_until_.compare_exchange_strong(until, now + quiet_seconds);
}

}  // namespace linnet
