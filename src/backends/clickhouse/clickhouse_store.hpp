#pragma once

// The click store for large installations.
//
// A fold turns the outbox's batches into events, and either inserts them or publishes them to Kafka, whose
// consumers call `take`. Events have stable ids, so storing one twice changes no figure. Upkeep sums the raw
// clicks into roll-ups by minute, quarter hour and day, and marks.hpp explains how queries know which of
// those are current. The "near" store is the SQLite or PostgreSQL click store that the node would otherwise
// use.

#include "backends/clickhouse/client.hpp"
#include "base/async/periodic.hpp"
#include "clicks/click_events.hpp"
#include "clicks/store/segment_store.hpp"

namespace linnet::clickhouse {

/// Counts clicks in ClickHouse. What must not wait for ClickHouse stays in the near store: the links' totals,
/// the missed codes and the visitors' keys. It connects at its first use, so that a node can start without
/// ClickHouse. Any thread may call.
class ClickHouseStore final : public ClickStore {
 public:
  /// Sends the events that `source` offers to Kafka, and blocks until they are acknowledged.
  using Publish = std::function<Result<>(const std::function<void(const UseEvent&)>& source)>;

  /// If `publish` is null, a fold inserts its clicks into ClickHouse directly.
  ClickHouseStore(Url url, std::unique_ptr<SegmentStore> near, Publish publish, const Log& log,
                  Metrics& metrics);

  /// Stores messages that a consumer has read from Kafka. Blocks.
  Result<> take(std::span<const StreamMessage> messages);
  /// For shutdown: makes the slow statements of upkeep fail, both those under way and later ones.
  void stop() { client_.stop(); }

  Future<Result<std::uint64_t>> fold(Shipment shipment) override;
  Future<Result<bool>> tidy(Retention retention, Instant now) override;
  Future<Result<>> refresh_totals() override;
  Future<Result<>> erase(std::vector<LinkId> links, Instant now) override;
  Future<Result<Stats>> stats(StatsQuery query) override;
  Future<Result<std::vector<Share<LinkId>>>> top(Scope scope, Period period, std::size_t limit,
                                                 ClickFilter filter) override;
  Future<Result<CommonValues>> common_values(CommonValuesQuery query) override;
  Future<Result<Page<DecodedClick>>> raw_clicks(RawQuery query) override;

  Future<Result<SipKey>> agree_on_key(Day day, SipKey proposal) override {
    return near_->agree_on_key(day, proposal);
  }
  Future<Result<std::vector<ClickTotals>>> totals(std::vector<LinkId> links) override {
    return near_->totals(std::move(links));
  }
  Future<Result<MissedCodes>> missed_codes(DomainId domain, Period period, std::size_t limit) override {
    return near_->missed_codes(domain, period, limit);
  }
  Future<Result<>> forget_misses(DomainId domain) override { return near_->forget_misses(domain); }

 private:
  template <class Work>
  auto ask(Work work) -> Future<decltype(work())>;
  Result<std::uint64_t> ship(const Shipment& shipment);

  std::unique_ptr<SegmentStore> near_;
  Publish publish_;
  const Log& log_;
  LogThrottle history_lines_;
  LogThrottle reject_lines_;
  Meter& rejected_;
  Meter& too_late_;
  std::atomic<std::size_t> questions_ = 0;
  std::atomic<bool> has_retention_ = false;
  Client client_;
  ThreadPool readers_;
  ThreadPool shipper_;
  ThreadPool upkeep_;
  ThreadPool eraser_;
  Periodic prober_;
};

}  // namespace linnet::clickhouse
