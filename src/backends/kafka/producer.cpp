#include "backends/kafka/producer.hpp"

#include "backends/kafka/librdkafka.hpp"

namespace linnet::kafka {

Result<std::unique_ptr<Producer>> Producer::open(const Options& options, const Log& log) {
  auto producer = std::make_unique<Producer>(options, log);
  TRY(producer->connect());
  return producer;
}

Result<> Producer::connect() {
  // Messages have no key, and none sticks to a partition, so that one link's clicks spread over them all.
  const Properties defaults{{"enable.idempotence", "true"},
                            {"compression.type", "zstd"},
                            {"linger.ms", "20"},
                            {"sticky.partitioning.linger.ms", "0"},
                            {"message.timeout.ms", "8000"},
                            {"delivery.report.only.error", "true"}};
  TRY_ASSIGN(auto opened, Handle::open(Side::producer, options_, defaults, log_));
  handle_ = std::move(opened);
  return Done{};
}

Result<> Producer::publish(const std::function<void(const UseEvent&)>& source) {
  TRY(handle_ ? Result<>() : connect());
  rd_kafka_t* const client = handle_->get();
  std::string& failure = handle_->delivery_failure;
  {
    const std::unique_ptr<rd_kafka_topic_t, decltype(&rd_kafka_topic_destroy)> topic(
        rdkafka().rd_kafka_topic_new(client, options_.topic.c_str(), nullptr),
        rdkafka().rd_kafka_topic_destroy);
    if (!topic) failure = rdkafka().rd_kafka_err2str(rdkafka().rd_kafka_last_error());
    source([&](const ClickEvent& event) {
      std::string message = write_message(event);
      while (failure.empty() &&
             rdkafka().rd_kafka_produce(topic.get(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY,
                                        message.data(), message.size(), nullptr, 0, nullptr) != 0) {
        if (rdkafka().rd_kafka_last_error() != RD_KAFKA_RESP_ERR__QUEUE_FULL)
          failure = rdkafka().rd_kafka_err2str(rdkafka().rd_kafka_last_error());
        rdkafka().rd_kafka_poll(client, 10);
      }
    });
    // Each message is either acknowledged or timed out, so the loop ends.
    while (failure.empty() && rdkafka().rd_kafka_flush(client, 100) != RD_KAFKA_RESP_ERR_NO_ERROR) {
    }
  }
  if (failure.empty()) return Done{};

  // Some failures leave an idempotent producer unusable, so the next call starts with a new client.
  const Error error = unavailable("Kafka did not take the clicks: {}.", failure);
  rdkafka().rd_kafka_purge(client, RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
  rdkafka().rd_kafka_poll(client, 0);
  handle_.reset();
  return error;
}

}  // namespace linnet::kafka
