#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "links/link_store.hpp"

namespace linnet::test {

/// A real store whose reads can be made to fail, or to deliver late what they read.
class FaultyStore final : public LinkStore {
 public:
  explicit FaultyStore(LinkStore& real) : real_(real) {}

  std::atomic<bool> is_down = false;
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

  [[nodiscard]] const CodeScheme& code_scheme() const override { return real_.code_scheme(); }
  Future<Result<IdBlock>> lease_ids(std::uint64_t count) override {
    return unless_down(real_.lease_ids(count));
  }
  Future<Result<std::vector<std::optional<Created>>>> create(CreateBatch batch) override {
    return real_.create(batch);
  }
  Future<Result<std::optional<Link>>> edit(LinkKey key, Actor actor, Edit edit) override {
    return real_.edit(key, actor, edit);
  }
  Future<Result<std::optional<Spending>>> spend_click(LinkKey key, Instant now) override {
    return real_.spend_click(key, now);
  }
  Future<Result<ErasureStep>> erase(ErasureQuery query, Actor actor) override {
    return real_.erase(query, actor);
  }
  Future<Result<std::size_t>> archive(Instant expired_before) override {
    return real_.archive(expired_before);
  }
  Future<Result<std::vector<AuditEntry>>> audit(AuditQuery query) override { return real_.audit(query); }
  Future<Result<Links>> find_by_id(std::vector<LinkId> ids) override { return real_.find_by_id(ids); }
  Future<Result<std::vector<LinkId>>> ids_with_tag(WorkspaceId workspace, std::string tag) override {
    return real_.ids_with_tag(workspace, tag);
  }
  Future<Result<std::vector<TagCount>>> tags(WorkspaceId workspace, std::optional<DomainId> domain) override {
    return real_.tags(workspace, domain);
  }
  Future<Result<Page<Link>>> list(LinkQuery query) override { return real_.list(query); }
  Future<Result<std::string>> lineage() override { return real_.lineage(); }
  Future<Result<FeedPosition>> feed_end() override { return real_.feed_end(); }

 private:
  template <class T>
  Future<Result<T>> unless_down(Future<Result<T>> coming) {
    Result<T> result = co_await coming;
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
