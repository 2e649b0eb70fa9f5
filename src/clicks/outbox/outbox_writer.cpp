#include "clicks/outbox/outbox_writer.hpp"

#include <limits>

#include "clicks/store/outbox.hpp"

namespace linnet {

Meter& click_failure_meter(Metrics& metrics) {
  return metrics.counter("linnet_click_failures_total", "Writes that the outbox or the click store refused.");
}

OutboxWriter::OutboxWriter(Outbox& outbox, const ClickOptions& options, const Log& log, Metrics& metrics)
    : outbox_(outbox),
      options_(options),
      log_(log),
      recorded_(
          metrics.counter("linnet_clicks_recorded_total", "Clicks committed to the outbox, bots' included.")),
      shed_(metrics.counter("linnet_clicks_shed_total", "Clicks that were counted without their detail.")),
      failures_(click_failure_meter(metrics)) {}

void OutboxWriter::add(const ClickBatch& batch) {
  if (batch.empty()) return;
  if (held_bytes_ < options_.waiting_bytes) {
    hold(batch);
    if (options_.relay && !batch.clicks.empty()) options_.relay(held_.back().bytes);
  } else {
    shed(batch, "the outbox is taking nothing");
  }
}

void OutboxWriter::shed(const ClickBatch& batch, std::string_view cause) {
  if (batch.empty()) return;
  for (const Click& click : batch.clicks) counts_.add(click);
  shed_.add(static_cast<std::int64_t>(batch.weight()));
  if (!shedding_lines_.admit()) return;
  log_.warning(
      "Shedding the detail of clicks, because {}: their times within the hour, visitors, countries, "
      "referrers, "
      "devices and sources, and missed codes. Each link's count is kept. {} clicks so far.",
      cause, shed_.value());
}

void OutboxWriter::hold(const ClickBatch& batch) {
  held_.push_back({batch.encode(), batch.weight()});
  held_.back().bytes.shrink_to_fit();
  held_bytes_ += held_.back().bytes.size() + sizeof(Held);
}

Future<std::optional<std::uint64_t>> OutboxWriter::flush(bool is_last) {
  const std::uint64_t cap = is_last ? std::numeric_limits<std::uint64_t>::max() : options_.outbox_bytes;
  std::optional<std::uint64_t> written;
  while (!held_.empty() || !counts_.empty()) {
    if (held_.empty()) hold(counts_.take());
    const Result<> appended = co_await outbox_.append(held_.front().bytes, cap);
    if (!appended) {
      failures_.add();
      if (waiting_lines_.admit()) {
        log_.warning("Clicks are waiting in memory, where a crash would lose them. {}",
                     appended.error().message);
      }
      break;
    }
    written = written.value_or(0) + held_.front().weight;
    recorded_.add(static_cast<std::int64_t>(held_.front().weight));
    held_bytes_ -= held_.front().bytes.size() + sizeof(Held);
    held_.pop_front();
  }
  co_return written;
}

std::uint64_t OutboxWriter::abandon() {
  std::uint64_t count = counts_.take().weight();
  for (const Held& batch : std::exchange(held_, {})) count += batch.weight;
  held_bytes_ = 0;
  return count;
}

}  // namespace linnet
