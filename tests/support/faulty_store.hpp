#pragma once

#include <atomic>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "support/forwarding_store.hpp"

namespace linnet::test {

/// A real store whose reads can be made to fail, or to deliver late what they read.
class FaultyStore final : public ForwardingStore {
 public:
  explicit FaultyStore(LinkStore& real) : ForwardingStore(real), real_(real) {}

  std::atomic<bool> is_down = false;
  /// Its reads then throw, as a bug would.
  std::atomic<bool> is_buggy = false;
  std::atomic<int> finds = 0;

  void hold_finds() { is_holding_ = true; }
  [[nodiscard]] std::size_t held() {
    const std::scoped_lock lock(mutex_);
    return held_.size();
  }
  void release() {
    const std::scoped_lock lock(mutex_);
    is_holding_ = false;
    for (auto& promise : std::exchange(held_, {})) promise.set({});
  }

  Future<Result<Links>> find(std::vector<LinkKey> keys) override {
    ++finds;
    auto found = co_await unless_down(real_.find(std::move(keys)));
    co_await delay();
    co_return found;
  }
  Future<Result<Page<LinkKey>>> scan_keys(std::string cursor, std::size_t limit) override {
    return unless_down(real_.scan_keys(cursor, limit));
  }
  Future<Result<FeedPage>> read_feed(FeedPosition after, std::size_t limit) override {
    return unless_down(real_.read_feed(after, limit));
  }
  Future<Result<IdBlock>> lease_ids(std::uint64_t count) override {
    return unless_down(real_.lease_ids(count));
  }

 private:
  template <class T>
  Future<Result<T>> unless_down(Future<Result<T>> coming) {
    Result<T> result = co_await coming;
    if (is_buggy) throw std::logic_error("A bug.");
    if (is_down) co_return unavailable("The store is down.");
    co_return result;
  }

  Future<Done> delay() {
    const std::scoped_lock lock(mutex_);
    return is_holding_ ? held_.emplace_back().future() : ready(Done{});
  }

  LinkStore& real_;
  std::atomic<bool> is_holding_ = false;
  std::mutex mutex_;
  std::vector<Promise<Done>> held_;
};

}  // namespace linnet::test
