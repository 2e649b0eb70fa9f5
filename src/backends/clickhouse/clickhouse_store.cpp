#include "backends/clickhouse/clickhouse_store.hpp"

#include "backends/clickhouse/intake.hpp"
#include "backends/clickhouse/queries.hpp"
#include "backends/clickhouse/upkeep.hpp"

namespace linnet::clickhouse {

ClickHouseStore::ClickHouseStore(Url url, std::unique_ptr<SegmentStore> near, Publish publish, const Log& log,
                                 Metrics& metrics)
    : near_(std::move(near)),
      publish_(std::move(publish)),
      log_(log),
      rejected_(
          metrics.counter("linnet_kafka_rejected_total", "Messages that were no click, and were set aside.")),
      too_late_(metrics.counter("linnet_clicks_too_late_total",
                                "Clicks that were passed over, because their day was sealed.")),
      client_(std::move(url), log, metrics),
      readers_("clickhouse-read", 4),
      shipper_("click-shipper", 1, Priority::low),
      upkeep_("clickhouse-tidy", 2),
      eraser_("click-eraser", 1),
      prober_("clickhouse-ping", Seconds(1), [this] {
        client_.probe();
        return ready<Result<bool>>(false);
      }) {}

template <class Work>
auto ClickHouseStore::ask(Work work) -> Future<decltype(work())> {
  constexpr std::size_t longest_queue = 200;
  if (questions_ >= longest_queue)
    return ready<decltype(work())>(unavailable("ClickHouse is not keeping up. Try again shortly."));
  ++questions_;
  return run_on(readers_, [this, work = std::move(work), span = Span("store.clickhouse.read")]() mutable {
    --questions_;
    auto answer = guarded(work);
    span.end(answer ? "" : Span::failed);
    return answer;
  });
}

Future<Result<std::uint64_t>> ClickHouseStore::fold(Shipment shipment) {
  return run_on(shipper_,
                [this, shipment = std::move(shipment)] { return guarded([&] { return ship(shipment); }); });
}

/// The near store's fold mark only avoids repeats, which would do no harm. So a fold succeeds while that
/// store is down, unless the shipment has missed codes for it.
Result<std::uint64_t> ClickHouseStore::ship(const Shipment& shipment) {
  const std::uint64_t mark = near_->fold_mark(shipment.run).wait().value_or(0);
  Shipment misses{shipment.run};
  bool has_misses = false;
  std::uint64_t count = 0;
  const auto source = [&](const UseEvent& use) {
    for (const auto& [sequence, bytes] : shipment.batches) {
      if (sequence <= mark) continue;
      ClickBatch batch;
      if (!batch.append(bytes)) {
        // A batch that cannot be decoded goes to the near store, which keeps it unread.
        has_misses = true;
        misses.batches.push_back({sequence, bytes});
        continue;
      }
      for_each_event(batch, shipment.run, sequence, use);
      count += batch.weight();
      has_misses |= !batch.misses.empty();
      misses.batches.push_back({sequence, encode_rows(batch.labels, {}, {}, batch.misses)});
    }
  };
  if (publish_) {
    TRY(publish_(source));
  } else {
    Intake intake;
    source(std::bind_front(&Intake::add, &intake));
    too_late_.add(static_cast<std::int64_t>(intake.store(client_)));
  }
  if (const auto noted = near_->fold(std::move(misses)).wait(); !noted && has_misses) return noted.error();
  return count;
}

Result<> ClickHouseStore::take(std::span<const StreamMessage> messages) {
  return guarded([&] {
    const MessageCounts counts = store_messages(client_, messages);
    rejected_.add(static_cast<std::int64_t>(counts.rejected));
    too_late_.add(static_cast<std::int64_t>(counts.too_late));
    if (counts.rejected > 0 && reject_lines_.admit())
      log_.warning("Messages that are no clicks were set aside in ClickHouse's table rejected_messages.");
    return Result<>();
  });
}

Future<Result<bool>> ClickHouseStore::tidy(Retention retention, Instant now) {
  const auto step = [this, retention, now]() -> Result<bool> {
    // Old visitor keys must be destroyed whether or not ClickHouse is up.
    TRY(near_->drop_expired(retention, now).wait());
    if (finish_an_erasure(client_) || roll_up_step(client_, now)) return true;
    if (!has_retention_) apply_retention(client_, retention);
    has_retention_ = true;
    // No day is sealed while the near store has clicks to be moved in, since those may be of any day.
    const auto history = near_->segment_ids().wait();
    age(client_, retention, now, history && history->empty());
    return false;
  };
  return run_on(upkeep_, [step] { return guarded(step); });
}

Future<Result<>> ClickHouseStore::refresh_totals() {
  const auto refresh = [this]() -> Result<> {
    // While the near store has clicks to be moved in, ClickHouse's totals lack them, and must not replace the
    // totals that include them.
    TRY_ASSIGN(const auto history, near_->segment_ids().wait());
    if (!history.empty()) {
      if (history_lines_.admit())
        log_.warning(
            "Earlier clicks are not in ClickHouse. Stats lack them, and links' totals stand still, until "
            "\"linnet move\" brings them.");
      return Done{};
    }
    return clickhouse::refresh_totals(
        client_, [&](std::vector<LinkTotals> totals) { return near_->set_totals(std::move(totals)).wait(); });
  };
  return run_on(upkeep_, [refresh] { return guarded(refresh); });
}

Future<Result<>> ClickHouseStore::erase(std::vector<LinkId> links, Instant now) {
  const auto work = [&]() -> Result<> {
    erase_links(client_, links, now);
    return Done{};
  };
  const auto erasing = run_on(eraser_, [work] { return guarded(work); });
  CO_TRY(co_await erasing);
  const auto erasing_totals = near_->erase(links, now);
  co_return co_await erasing_totals;
}

Future<Result<Stats>> ClickHouseStore::stats(StatsQuery query) {
  return ask([this, query = std::move(query)] { return read_stats(client_, query); });
}

Future<Result<std::vector<Share<LinkId>>>> ClickHouseStore::top(Scope scope, Period period, std::size_t limit,
                                                                ClickFilter filter) {
  return ask([this, scope = std::move(scope), period, limit, filter = std::move(filter)] {
    return read_top(client_, scope, period, limit, filter);
  });
}

Future<Result<CommonValues>> ClickHouseStore::common_values(CommonValuesQuery query) {
  return ask(
      [this, query = std::move(query)] { return Result<CommonValues>(read_common_values(client_, query)); });
}

Future<Result<Page<DecodedClick>>> ClickHouseStore::raw_clicks(RawQuery query) {
  return ask([this, query = std::move(query)] { return read_raw_clicks(client_, query); });
}

}  // namespace linnet::clickhouse
