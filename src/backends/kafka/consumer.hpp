#pragma once

#include <thread>

#include "backends/kafka/handle.hpp"
#include "base/observe/metrics.hpp"
#include "clicks/click_events.hpp"

namespace linnet::kafka {

/// One member of the consumer group that reads the topic of clicks. It runs on a thread of its own until it
/// is destroyed. Delivery is at least once: offsets are committed only after their messages are stored.
class Consumer {
 public:
  /// Stores messages, blocking the consumer's thread. It is called again with the same messages until it
  /// succeeds.
  using Take = std::function<Result<>(std::span<const StreamMessage>)>;

  static Result<std::unique_ptr<Consumer>> start(const Options& options, Take take, const Log& log,
                                                 Metrics& metrics);

  Consumer(std::unique_ptr<Handle> handle, Options options, Take take, const Log& log, Metrics& metrics);

 private:
  class Batch;

  void work(const std::stop_token& stop);
  void gather(Batch& batch, const std::stop_token& stop);
  void store(std::span<const StreamMessage> messages, const std::stop_token& stop);
  void commit(std::span<const StreamMessage> messages);
  void measure_lag(std::size_t held);
  void ask_for_lag();

  std::unique_ptr<Handle> handle_;
  Options options_;
  Take take_;
  const Log& log_;
  LogThrottle warnings_;
  Meter& consumed_;
  Meter& lag_;
  Meter& partitions_;
  std::vector<std::int32_t> last_partitions_;
  std::jthread thread_;
};

}  // namespace linnet::kafka
