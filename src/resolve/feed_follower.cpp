#include "resolve/feed_follower.hpp"

namespace linnet {

FeedFollower::FeedFollower(LinkStore& store, FeedPosition position, Apply apply, Gate& gate, Metrics& metrics)
    : store_(store),
      position_(position),
      apply_(std::move(apply)),
      gate_(gate),
      reads_(metrics.counter("linnet_feed_reads_total", "Reads of the store's change feed.")),
      gaps_(metrics.counter("linnet_feed_gaps_total",
                            "Times that this node fell behind the feed and dropped its caches.")) {}

Future<Result<>> FeedFollower::catch_up() {
  auto caught_up = waiting_.emplace_back().future();
  if (!is_reading_) serve_waiters().detach();
  return caught_up;
}

Future<Done> FeedFollower::serve_waiters() {
  const Gate::Pass pass = gate_.enter();
  is_reading_ = true;
  while (!waiting_.empty()) {
    std::vector<Promise<Result<>>> round = std::exchange(waiting_, {});
    Result<> outcome = unavailable("The server is stopping.");
    if (pass) outcome = co_await read_to_end();
    for (auto& promise : round) promise.set(outcome);
  }
  is_reading_ = false;
  co_return Done{};
}

Future<Result<>> FeedFollower::read_to_end() {
  constexpr std::size_t page_size = 2000;
  while (true) {
    reads_.add();
    const auto page = co_await store_.read_feed(position_, page_size);
    if (!page) co_return page.error();
    if (page->has_gap) gaps_.add();
    apply_(*page);
    position_ = page->position;
    if (!page->has_more) co_return Done{};
  }
}

}  // namespace linnet
