#pragma once

#include "app/settings/settings.hpp"
#include "backends/clickhouse/clickhouse_store.hpp"
#include "backends/kafka/consumer.hpp"
#include "backends/kafka/producer.hpp"

namespace linnet {

/// Clicks in ClickHouse, by way of Kafka if that is set, with this node's share of the work on them.
class ClickStream {
 public:
  /// `near` is the click store that would count them otherwise.
  static Result<std::unique_ptr<ClickStream>> open(const Settings& settings, const clickhouse::Url& url,
                                                   std::unique_ptr<SegmentStore> near,
                                                   const std::function<bool()>& is_leader, const Clock& clock,
                                                   const Log& log, Metrics& metrics);

  ~ClickStream();

  [[nodiscard]] ClickStore& store() const { return *store_; }

 private:
  std::unique_ptr<kafka::Producer> producer_;
  std::unique_ptr<clickhouse::ClickHouseStore> store_;
  std::unique_ptr<kafka::Consumer> consumer_;
  std::optional<Periodic> roll_ups_;
  std::optional<Periodic> totals_;
};

}  // namespace linnet
