#include "app/wiring/click_stream.hpp"

namespace linnet {
namespace {

Future<Result<bool>> refresh_totals_of(ClickStore* store) {
  std::ignore = co_await store->refresh_totals();
  co_return false;
}

}  // namespace

Result<std::unique_ptr<ClickStream>> ClickStream::open(const Settings& settings, const clickhouse::Url& url,
                                                       std::unique_ptr<SegmentStore> near,
                                                       const std::function<bool()>& is_leader,
                                                       const Clock& clock, const Log& log, Metrics& metrics) {
  auto stream = std::make_unique<ClickStream>();
  clickhouse::ClickHouseStore::Publish publish;
  if (!settings.kafka.brokers.empty()) {
    TRY_ASSIGN(auto producer, kafka::Producer::open(settings.kafka, log));
    stream->producer_ = std::move(producer);
    publish = std::bind_front(&kafka::Producer::publish, stream->producer_.get());
  }
  stream->store_ = std::make_unique<clickhouse::ClickHouseStore>(url, std::move(near), publish, log, metrics);
  clickhouse::ClickHouseStore* const store = stream->store_.get();
  if (publish && settings.kind().is_worker()) {
    TRY_ASSIGN(auto consumer,
               kafka::Consumer::start(
                   settings.kafka, std::bind_front(&clickhouse::ClickHouseStore::take, store), log, metrics));
    stream->consumer_ = std::move(consumer);
  }

  // However many clicks there are, neither job takes more than a fifth of ClickHouse's time.
  constexpr int rest_factor = 4;
  stream->roll_ups_.emplace("roll-ups", Seconds(10),
                            Periodic::only_while(is_leader,
                                                 [=, &clock, retention = settings.clicks.retention] {
                                                   return store->tidy(retention, clock.cautious_now());
                                                 }),
                            rest_factor);
  stream->totals_.emplace("link-totals", Milliseconds(500),
                          Periodic::only_while(is_leader, [=] { return refresh_totals_of(store); }),
                          rest_factor);
  return stream;
}

ClickStream::~ClickStream() {
  if (store_) store_->stop();
}

}  // namespace linnet
