#include "clicks/capture/live_feed.hpp"

namespace linnet {

Future<ClickNews> LiveFeed::Listener::next() {
  const std::scoped_lock lock(mutex_);
  if (news_.is_last) return ready(std::exchange(news_, {.is_last = true}));
  quiet_until_ = std::chrono::steady_clock::now() + Seconds(10);
  return waiting_.emplace().future();
}

void LiveFeed::Listener::change_scope(Scope scope) {
  const std::scoped_lock lock(mutex_);
  std::swap(scope_, scope);
}

void LiveFeed::Listener::tell(const ClickBatch& batch, bool is_last) {
  constexpr std::size_t most_held = 500;
  const std::scoped_lock lock(mutex_);
  for (const Click& click : batch.clicks) {
    if (!scope_.covers(click.link) || !filter_.admits(click.traits, batch.labels)) continue;
    if (news_.clicks.size() < most_held) {
      news_.clicks.push_back(decode_click(click, batch.labels));
    } else {
      news_.skipped += click.weight;
    }
  }
  news_.is_last = is_last;
  if (!waiting_ || (news_.clicks.empty() && !is_last && std::chrono::steady_clock::now() < quiet_until_))
    return;
  waiting_->set(std::exchange(news_, {.is_last = is_last}));
  waiting_.reset();
}

Result<std::shared_ptr<LiveFeed::Listener>> LiveFeed::listen(Scope scope, ClickFilter filter) {
  constexpr std::size_t most_listeners = 256;
  const std::scoped_lock lock(mutex_);
  if (is_closed_) return unavailable("The server is stopping.");
  if (listeners_.size() >= most_listeners)
    return unavailable("{} live streams are open, which is the most. A closed one keeps its place for 10 s.",
                       most_listeners);
  auto listener = std::make_shared<Listener>(std::move(scope), std::move(filter));
  listeners_.push_back(listener);
  return listener;
}

bool LiveFeed::has_listeners() {
  const std::scoped_lock lock(mutex_);
  return !listeners_.empty();
}

void LiveFeed::publish(const ClickBatch& batch) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(listeners_, [&](const std::weak_ptr<Listener>& held) {
    const auto listener = held.lock();
    if (listener) listener->tell(batch, is_closed_);
    return !listener || is_closed_;
  });
}

void LiveFeed::close() {
  {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
  }
  publish({});
}

}  // namespace linnet
