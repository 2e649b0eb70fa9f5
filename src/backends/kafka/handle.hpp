#pragma once

// The settings and the librdkafka client that the Producer and the Consumer both build on.

#include <memory>
#include <string>
#include <vector>

#include "base/observe/log.hpp"
#include "base/result.hpp"

struct rd_kafka_s;

namespace linnet::kafka {

using Properties = std::vector<std::pair<std::string, std::string>>;

struct Options {
  /// Empty if there is no Kafka.
  std::vector<std::string> brokers;
  std::string topic = "click-events";
  std::string group = "linnet-clicks";
  /// The most messages that a worker stores at once.
  std::size_t batch_size = 100'000;
  /// Properties of librdkafka, which override Linnet's defaults.
  Properties properties;
};

/// Reads NAME=VALUE. An error does not repeat the value, which may be a password.
Result<std::pair<std::string, std::string>> parse_property(std::string_view text);

enum class Side : std::uint8_t { producer, consumer };

/// Owns a librdkafka client, and sends its warnings to the log, which must outlive the handle.
class Handle {
 public:
  static Result<std::unique_ptr<Handle>> open(Side side, const Options& options, const Properties& defaults,
                                              const Log& log);

  explicit Handle(const Log& log) : log_(log) {}

  [[nodiscard]] rd_kafka_s* get() const { return handle_.get(); }

  /// Why the last failed message was not delivered, or empty. Only for the thread that polls the producer.
  std::string delivery_failure;

 private:
  struct Destroy {
    void operator()(rd_kafka_s* handle) const;
  };

  const Log& log_;
  LogThrottle lines_;
  /// Of their own, so that other lines do not hide them.
  LogThrottle login_lines_;
  std::string login_advice_;
  std::unique_ptr<rd_kafka_s, Destroy> handle_;
};

}  // namespace linnet::kafka
