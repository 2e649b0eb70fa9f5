#include "telemetry/trace_exporter.hpp"

#include "http/client/client.hpp"

namespace linnet {
namespace {

constexpr std::size_t most_in_batch = 500;

/// Whether a status is one of those after which OTLP lets a sender retry.
bool asks_for_another_try(long status) { return status == 429 || (status >= 502 && status <= 504); }

}  // namespace

TraceExporter::TraceExporter(TelemetryOptions options, TraceSource source, const Log& log, Metrics& metrics)
    : options_(std::move(options)),
      source_(std::move(source)),
      log_(log),
      breaker_("traces", "The collector of traces", log, metrics),
      queue_(40 * most_in_batch, "trace", metrics) {
  options_.traces_fields.insert(options_.traces_fields.end(),
                                {"Content-Type: application/x-protobuf", "Expect:"});
  sender_.emplace("traces", Milliseconds(500), [this] { return ready<Result<bool>>(send_batch()); });
}

TraceExporter::~TraceExporter() {
  deadline_ = std::chrono::steady_clock::now() + Seconds(2);
  sender_.reset();
  while (std::chrono::steady_clock::now() < deadline_.load() && send_batch()) {
  }
}

bool TraceExporter::send_batch() {
  if (std::chrono::steady_clock::now() < next_try_) return false;
  if (batch_size_ == 0) {
    const std::vector<RequestReport> reports = queue_.take(most_in_batch);
    if (reports.empty()) return false;
    batch_ = encode_traces(reports, source_, ids_);
    batch_size_ = reports.size();
  }
  const auto reply =
      http::fetch({.method = "POST",
                   .url = options_.traces_url,
                   .fields = options_.traces_fields,
                   .body = batch_,
                   .timeout = Seconds(10),
                   .most_reply_bytes = 4096,
                   .is_given_up = [this] { return std::chrono::steady_clock::now() > deadline_.load(); },
                   .keeps_connection = true});
  if (!reply || asks_for_another_try(reply->status)) {
    breaker_.trip(reply ? fmt::format("its status is {}", reply->status) : reply.error().message);
    pause_ = std::clamp<Milliseconds>(pause_ * 2, Seconds(1), Seconds(30));
    next_try_ = std::chrono::steady_clock::now() + pause_ + Milliseconds(ids_.next() % 500);
    return false;
  }
  if (breaker_.is_open()) breaker_.close();
  pause_ = {};
  if (reply->status / 100 != 2) {
    queue_.count_dropped(batch_size_);
    if (refusal_lines_.admit())
      log_.warning("The collector refused traces with status {}. Check traces.url and traces.headers.",
                   reply->status);
  }
  return std::exchange(batch_size_, 0) == most_in_batch;
}

}  // namespace linnet
