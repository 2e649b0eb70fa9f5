#include "backends/kafka/consumer.hpp"

#include <pthread.h>

#include <map>

#include "backends/kafka/librdkafka.hpp"
#include "base/observe/bugs.hpp"

namespace linnet::kafka {
namespace {

using Steady = std::chrono::steady_clock;
using Partitions =
    std::unique_ptr<rd_kafka_topic_partition_list_t, decltype(&rd_kafka_topic_partition_list_destroy)>;

Partitions own(rd_kafka_topic_partition_list_t* list) {
  return {list, rdkafka().rd_kafka_topic_partition_list_destroy};
}

}  // namespace

class Consumer::Batch {
 public:
  void add(const rd_kafka_message_t& message) {
    const std::string_view bytes(static_cast<const char*>(message.payload), message.len);
    ends_.push_back((bytes_ += bytes).size());
    messages_.push_back({message.partition, message.offset});
  }

  [[nodiscard]] std::size_t size() const { return messages_.size(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_.size(); }

  std::span<const StreamMessage> messages() {
    for (std::size_t i = 0, start = 0; i < messages_.size(); start = ends_[i++])
      messages_[i].bytes = std::string_view(bytes_).substr(start, ends_[i] - start);
    return messages_;
  }

 private:
  std::string bytes_;
  std::vector<std::size_t> ends_;
  std::vector<StreamMessage> messages_;
};

Result<std::unique_ptr<Consumer>> Consumer::start(const Options& options, Take take, const Log& log,
                                                  Metrics& metrics) {
  // Six seconds is the shortest session that brokers allow by default.
  const Properties defaults{{"group.id", options.group},           {"enable.auto.commit", "false"},
                            {"enable.auto.offset.store", "false"}, {"auto.offset.reset", "earliest"},
                            {"session.timeout.ms", "6000"},        {"heartbeat.interval.ms", "1000"},
                            {"fetch.wait.max.ms", "200"},          {"allow.auto.create.topics", "true"}};
  TRY_ASSIGN(auto handle, Handle::open(Side::consumer, options, defaults, log));
  rdkafka().rd_kafka_poll_set_consumer(handle->get());
  const Partitions topics = own(rdkafka().rd_kafka_topic_partition_list_new(1));
  rdkafka().rd_kafka_topic_partition_list_add(topics.get(), options.topic.c_str(), RD_KAFKA_PARTITION_UA);
  if (const rd_kafka_resp_err_t failure = rdkafka().rd_kafka_subscribe(handle->get(), topics.get());
      failure != RD_KAFKA_RESP_ERR_NO_ERROR)
    return invalid("Cannot subscribe to kafka.topic: {}.", rdkafka().rd_kafka_err2str(failure));
  return std::make_unique<Consumer>(std::move(handle), options, std::move(take), log, metrics);
}

Consumer::Consumer(std::unique_ptr<Handle> handle, Options options, Take take, const Log& log,
                   Metrics& metrics)
    : handle_(std::move(handle)),
      options_(std::move(options)),
      take_(std::move(take)),
      log_(log),
      consumed_(metrics.counter("linnet_kafka_consumed_total",
                                "Messages that this worker has stored in ClickHouse.")),
      lag_(metrics.gauge("linnet_kafka_lag",
                         "Messages in this worker's partitions that it has yet to store.")),
      partitions_(metrics.gauge("linnet_kafka_partitions", "Partitions that this worker reads.")),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

/// A rebalance needs no care: whoever gets a partition starts at its last commit, and storing a click twice
/// changes nothing.
void Consumer::work(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "kafka-worker");
  // A batch is kept until it is stored, even after an exception, since committing a later batch would skip
  // it.
  for (auto batch = std::make_unique<Batch>(); !stop.stop_requested();) {
    try {
      gather(*batch, stop);
      store(batch->messages(), stop);
      batch = std::make_unique<Batch>();
    } catch (...) {
      report_bug(std::current_exception());
      std::this_thread::sleep_for(Milliseconds(500));
    }
  }

  // Leaving the group spares the other members the wait for this session's time-out. The wait here is
  // bounded, since leaving cannot finish while the brokers are down.
  const std::unique_ptr<rd_kafka_queue_t, decltype(&rd_kafka_queue_destroy)> queue(
      rdkafka().rd_kafka_queue_get_consumer(handle_->get()), rdkafka().rd_kafka_queue_destroy);
  rdkafka().rd_kafka_error_destroy(rdkafka().rd_kafka_consumer_close_queue(handle_->get(), queue.get()));
  for (const auto deadline = Steady::now() + Seconds(2);
       rdkafka().rd_kafka_consumer_closed(handle_->get()) == 0 && Steady::now() < deadline;) {
    if (rd_kafka_message_t* const message = rdkafka().rd_kafka_consumer_poll(handle_->get(), 20))
      rdkafka().rd_kafka_message_destroy(message);
  }
}

void Consumer::store(std::span<const StreamMessage> messages, const std::stop_token& stop) {
  measure_lag(messages.size());
  while (!messages.empty()) {
    const Result<> taken = take_(messages);
    if (taken) commit(messages);
    if (taken || stop.stop_requested()) break;
    if (warnings_.admit()) log_.warning("Clicks are waiting in Kafka. {}", taken.error().message);
    std::this_thread::sleep_for(Milliseconds(500));
    ask_for_lag();
  }
}

/// Gathers messages for up to 400 ms. Each insert makes a part in ClickHouse, so inserts are kept to about
/// two a second.
void Consumer::gather(Batch& batch, const std::stop_token& stop) {
  constexpr std::size_t most_bytes = std::size_t{64} << 20;
  const auto deadline = Steady::now() + Milliseconds(400);
  while (batch.size() < options_.batch_size && batch.bytes() < most_bytes && !stop.stop_requested() &&
         Steady::now() < deadline) {
    const std::unique_ptr<rd_kafka_message_t, decltype(&rd_kafka_message_destroy)> message(
        rdkafka().rd_kafka_consumer_poll(handle_->get(), 50), rdkafka().rd_kafka_message_destroy);
    if (!message) continue;
    if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
      batch.add(*message);
    } else if (warnings_.admit()) {
      log_.warning("Kafka: {}", rdkafka().rd_kafka_message_errstr(message.get()));
    }
  }
}

/// A commit that fails only means that the messages may come again.
void Consumer::commit(std::span<const StreamMessage> messages) {
  std::map<std::int32_t, std::int64_t> next;
  for (const StreamMessage& message : messages) next[message.partition] = message.offset + 1;
  const Partitions offsets = own(rdkafka().rd_kafka_topic_partition_list_new(static_cast<int>(next.size())));
  for (const auto& [partition, offset] : next)
    rdkafka().rd_kafka_topic_partition_list_add(offsets.get(), options_.topic.c_str(), partition)->offset =
        offset;
  rdkafka().rd_kafka_commit(handle_->get(), offsets.get(), 1);
  consumed_.add(std::ssize(messages));
}

void Consumer::measure_lag(std::size_t held) {
  rd_kafka_topic_partition_list_t* assigned = nullptr;
  if (rdkafka().rd_kafka_assignment(handle_->get(), &assigned) != RD_KAFKA_RESP_ERR_NO_ERROR) return;
  const Partitions partitions = own(assigned);
  rdkafka().rd_kafka_position(handle_->get(), assigned);
  auto lag = static_cast<std::int64_t>(held);
  last_partitions_.clear();
  for (const rd_kafka_topic_partition_t& partition : std::span(assigned->elems, assigned->cnt)) {
    last_partitions_.push_back(partition.partition);
    std::int64_t low = 0;
    std::int64_t high = 0;
    rdkafka().rd_kafka_get_watermark_offsets(handle_->get(), partition.topic, partition.partition, &low,
                                             &high);
    if (partition.offset >= 0) lag += std::max<std::int64_t>(high - partition.offset, 0);
  }
  lag_.set(lag);
  partitions_.set(assigned->cnt);
}

/// Asks the brokers for the lag. While nothing is fetched, librdkafka's cached offsets do not show how the
/// topic grows.
void Consumer::ask_for_lag() {
  constexpr int patience = 500;
  const Partitions partitions = own(rdkafka().rd_kafka_topic_partition_list_new(1));
  for (const std::int32_t partition : last_partitions_)
    rdkafka().rd_kafka_topic_partition_list_add(partitions.get(), options_.topic.c_str(), partition);
  if (rdkafka().rd_kafka_committed(handle_->get(), partitions.get(), patience) != RD_KAFKA_RESP_ERR_NO_ERROR)
    return;
  std::int64_t lag = 0;
  for (const rd_kafka_topic_partition_t& partition : std::span(partitions->elems, partitions->cnt)) {
    std::int64_t low = 0;
    std::int64_t high = 0;
    if (rdkafka().rd_kafka_query_watermark_offsets(handle_->get(), partition.topic, partition.partition, &low,
                                                   &high, patience) != RD_KAFKA_RESP_ERR_NO_ERROR)
      return;
    lag += high - std::max(low, partition.offset);
  }
  lag_.set(lag);
}

}  // namespace linnet::kafka
