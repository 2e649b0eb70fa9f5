#include "telemetry/access_log.hpp"

namespace linnet {
namespace {

constexpr std::size_t most_waiting = 20'000;

}  // namespace

AccessLog::AccessLog(Milliseconds slow, const Log& log, Metrics& metrics)
    : slow_(slow), log_(log), queue_(most_waiting, "log", metrics) {
  writer_.emplace("access-log", Milliseconds(200), [this] {
    write_waiting();
    return ready<Result<bool>>(false);
  });
}

AccessLog::~AccessLog() {
  writer_.reset();
  write_waiting();
}

void AccessLog::write_waiting() {
  for (const RequestReport& report : queue_.take(most_waiting)) {
    const std::chrono::duration<double, std::milli> spent = report.end - report.start;
    std::vector<LogField> fields{{"request_id", report.request_id},
                                 {"service", std::string(name_of(report.notes.service))},
                                 {"method", std::string(report.method)},
                                 {"route", std::string(report.notes.route)},
                                 {"status", std::to_string(report.status), true},
                                 {"duration_ms", fmt::format("{:.3f}", spent.count()), true}};
    if (report.trace_id) fields.push_back({"trace_id", report.trace_id->text()});
    if (report.has_failed()) {
      log_.write(LogLevel::warning, "A request failed.", fields);
    } else {
      log_.write(LogLevel::info, spent > slow_ ? "A request was slow." : "A request was answered.", fields);
    }
  }
}

}  // namespace linnet
