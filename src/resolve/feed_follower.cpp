#include "resolve/feed_follower.hpp"

#include "links/store/change_feed.hpp"

namespace linnet {

FeedFollower::FeedFollower(ChangeFeed& store, FeedPosition position, Apply apply, Milliseconds busy_interval,
                           ThreadPool& thread, Gate& gate, Metrics& metrics)
    : store_(store),
      position_(std::move(position)),
      apply_(std::move(apply)),
      busy_interval_(busy_interval),
      thread_(thread),
      gate_(gate),
      reads_(metrics.counter("linnet_feed_reads_total", "Reads of the store's change feed.")),
      gaps_(metrics.counter("linnet_feed_gaps_total",
                            "Times that this node fell behind the feed and dropped its caches.")),
      lag_(metrics.stopwatch("linnet_feed_lag_seconds", "Since this node last had the whole change feed.")) {}

void FeedFollower::measure_lag() { lag_.set(std::chrono::steady_clock::now() - caught_up_at_); }

Future<Result<FeedLack>> FeedFollower::catch_up() {
  // A read serves all its waiters, so it is kept out of the trace of the request that happens to start it.
  const TraceScope scope(nullptr);
  return reading_.run();
}

Future<Result<FeedLack>> FeedFollower::read_for_waiters() {
  const Gate::Pass pass = gate_.enter();
  if (!pass) co_return unavailable("The server is stopping.");
  position_before_ = position_;
  const SteadyTime start = std::chrono::steady_clock::now();
  const Result<FeedLack> lack = co_await read_to_end();
  if (lack == FeedLack::nothing) caught_up_at_ = start;
  co_return lack;
}

/// Spaces out reads while many requests wait, so that a scan for unknown codes costs the store a bounded
/// number of reads a second, however fast it answers.
Future<Done> FeedFollower::pause_if_busy(std::size_t answered) {
  if (answered <= 1 || busy_interval_ == Milliseconds(0)) co_return Done{};
  const Gate::Pass pass = gate_.enter();
  if (pass) co_await sleep_on(thread_, busy_interval_ * (position_ == position_before_ ? 2 : 1));
  co_return Done{};
}

Future<Result<FeedLack>> FeedFollower::read_to_end() {
  constexpr std::size_t page_size = 2000;
  while (true) {
    reads_.add();
    CO_TRY_ASSIGN(const auto page, co_await store_.read_feed(position_, page_size));
    if (page.has_gap) gaps_.add();
    const Result<> applied = co_await apply_(page);
    // The position moves only after `apply_`, so that a page whose application throws is read again.
    position_ = page.position;
    CO_TRY(applied);
    if (!page.has_more) co_return page.lacks;
  }
}

}  // namespace linnet
