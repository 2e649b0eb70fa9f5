#pragma once

#include "links/store/link_store.hpp"

namespace linnet::test {

/// Passes every call on. A base for a store that differs from another in a few.
class ForwardingStore : public LinkStore {
 public:
  explicit ForwardingStore(LinkStore& next) : next_(next) {}

  [[nodiscard]] const CodeScheme& code_scheme() const override { return next_.code_scheme(); }
  Future<Result<IdBlock>> lease_ids(std::uint64_t count) override { return next_.lease_ids(count); }
  Future<Result<Outcomes>> create(CreateBatch batch) override { return next_.create(std::move(batch)); }
  Future<Result<Links>> find(std::vector<LinkKey> keys) override { return next_.find(std::move(keys)); }
  Future<Result<Links>> find_by_id(std::vector<LinkId> ids) override {
    return next_.find_by_id(std::move(ids));
  }
  Future<Result<ClaimOutcomes>> holders(std::vector<ClaimKey> keys, Instant now) override {
    return next_.holders(std::move(keys), now);
  }
  Future<Result<ClaimOutcomes>> claim(std::vector<ClaimRequest> requests, Instant now) override {
    return next_.claim(std::move(requests), now);
  }
  Future<Result<std::vector<Link>>> by_age(AgeQuery query) override { return next_.by_age(query); }
  Future<Result<LinkChanges>> changes_in(WorkspaceId workspace, std::optional<AuditMark> after) override {
    return next_.changes_in(workspace, after);
  }
  Future<Result<std::optional<Link>>> edit(LinkKey key, Actor actor, Edit edit) override {
    return next_.edit(std::move(key), actor, std::move(edit));
  }
  Future<Result<std::optional<Spending>>> spend_click(ClickRequest request) override {
    return next_.spend_click(std::move(request));
  }
  Future<Result<ErasureStep>> erase(ErasureQuery query, Actor actor) override {
    return next_.erase(query, actor);
  }
  Future<Result<std::size_t>> archive(Instant expired_before) override {
    return next_.archive(expired_before);
  }
  Future<Result<std::vector<AuditEntry>>> audit(AuditQuery query) override { return next_.audit(query); }

  Future<Result<std::vector<Link>>> links_after(LinkId past, std::size_t limit) override {
    return next_.links_after(past, limit);
  }
  Future<Result<Page<LinkKey>>> scan_keys(std::string cursor, std::size_t limit) override {
    return next_.scan_keys(std::move(cursor), limit);
  }
  Future<Result<std::string>> lineage() override { return next_.lineage(); }
  Future<Result<FeedPosition>> feed_end() override { return next_.feed_end(); }
  Future<Result<FeedPage>> read_feed(FeedPosition after, std::size_t limit) override {
    return next_.read_feed(std::move(after), limit);
  }

 private:
  LinkStore& next_;
};

}  // namespace linnet::test
