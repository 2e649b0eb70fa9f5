#include "clicks/outbox/click_folder.hpp"

#include "clicks/outbox/outbox_writer.hpp"
#include "clicks/store/click_store.hpp"
#include "clicks/store/outbox.hpp"

namespace linnet {
namespace {

using Steady = std::chrono::steady_clock;

}  // namespace

ClickFolder::ClickFolder(Outbox& outbox, ClickStore& store, const ClickOptions& options, const Clock& clock,
                         const Log& log, Metrics& metrics)
    : outbox_(outbox),
      store_(store),
      options_(options),
      clock_(clock),
      log_(log),
      counted_(
          metrics.counter("linnet_clicks_counted_total", "Clicks added to the click store, bots' included.")),
      failures_(click_failure_meter(metrics)),
      lag_(metrics.stopwatch("linnet_click_lag_seconds",
                             "For how long the oldest clicks in the outbox have waited, at most.")) {}

void ClickFolder::measure_lag() {
  const SteadyTime now = Steady::now();
  lag_.set(now - std::min({now, taken_since_, newer_since_}));
}

Future<Done> ClickFolder::work() {
  // Resting for a multiple of a fold's time makes busier folds larger and each click cheaper, while a quiet
  // server's clicks show at once.
  constexpr int rest_factor = 40;
  constexpr Milliseconds longest_rest{1500};
  if (const SteadyTime start = Steady::now();
      has_unfolded_ && start >= next_fold_ + (has_clicks_ ? Milliseconds(0) : options_.batch_interval * 5)) {
    has_clicks_ = false;
    co_await fold_until(start + longest_rest);
    const SteadyTime end = Steady::now();
    const auto rest = std::max<Steady::duration>((end - start) * rest_factor, options_.batch_interval * 2);
    if (end - start < longest_rest) next_fold_ = end + std::min<Steady::duration>(rest, longest_rest);
    next_tidy_ = std::min(next_tidy_, last_tidy_ + options_.batch_interval * 15);
  }
  if (Steady::now() >= next_tidy_ && (!options_.is_leader || options_.is_leader())) co_await tidy();
  if (Steady::now() >= next_scrub_) {
    next_scrub_ = SteadyTime::max();
    std::ignore = co_await outbox_.scrub();
  }
  co_return Done{};
}

Future<Done> ClickFolder::finish() { return fold_until(Steady::now() + Seconds(5)); }

Future<Done> ClickFolder::fold_until(SteadyTime deadline) {
  while (Steady::now() < deadline && std::exchange(has_unfolded_, false)) {
    taken_since_ = std::min(taken_since_, std::exchange(newer_since_, SteadyTime::max()));
    const Result<bool> has_more = co_await fold_oldest();
    if (has_more && !*has_more) {
      taken_since_ = SteadyTime::max();
      break;
    }
    has_unfolded_ = true;
    if (has_more) continue;
    failures_.add();
    if (warnings_.admit()) {
      log_.warning("Clicks are waiting in the outbox, and their detail will be shed if it fills. {}",
                   has_more.error().message);
    }
    break;
  }
  co_return Done{};
}

Future<Result<bool>> ClickFolder::fold_oldest() {
  // A fold takes about thirteen times the size of its encoded batches in memory.
  constexpr std::size_t most_bytes = std::size_t{2} << 20;
  CO_TRY_ASSIGN(auto shipment, co_await outbox_.oldest(most_bytes));
  if (shipment.batches.empty()) co_return false;

  const std::uint64_t last = shipment.batches.back().sequence;
  const bool has_more = shipment.has_more;
  const auto folding = options_.fold ? options_.fold(std::move(shipment)) : store_.fold(std::move(shipment));
  CO_TRY_ASSIGN(const std::uint64_t folded, co_await folding);
  counted_.add(static_cast<std::int64_t>(folded));
  CO_TRY(co_await outbox_.remove_through(last));
  next_scrub_ = std::min(next_scrub_, Steady::now() + options_.batch_interval * 25);
  co_return has_more;
}

/// Tidies for about one batch interval, so that a long backlog is done in parts with folds between them.
Future<Done> ClickFolder::tidy() {
  last_tidy_ = Steady::now();
  const SteadyTime deadline = last_tidy_ + options_.batch_interval;
  while (Steady::now() < deadline) {
    const Result<bool> has_more = co_await store_.tidy(options_.retention, clock_.cautious_now());
    if (has_more && *has_more) continue;
    if (!has_more) failures_.add();
    next_tidy_ = Steady::now() + options_.batch_interval * 100;
    break;
  }
  co_return Done{};
}

}  // namespace linnet
