#pragma once

#include "backends/shards/shard_set.hpp"

namespace linnet::postgres {

/// Every PostgreSQL store, of one database or of many: so a node goes on through a resharding. While the home
/// database holds everything, each write is one transaction there.
class ShardedStore final : public LinkStore {
 public:
  explicit ShardedStore(std::unique_ptr<ShardSet> shards) : shards_(std::move(shards)) {}

  [[nodiscard]] const CodeScheme& code_scheme() const override { return shards_->at_home().code_scheme(); }
  Future<Result<IdBlock>> lease_ids(std::uint64_t count) override {
    return shards_->at_home().lease_ids(count);
  }
  Future<Result<Outcomes>> create(CreateBatch batch) override;
  Future<Result<Links>> find(std::vector<LinkKey> keys) override;
  Future<Result<Links>> find_by_id(std::vector<LinkId> ids) override;
  Future<Result<ClaimOutcomes>> holders(std::vector<ClaimKey> keys, Instant now) override;
  Future<Result<ClaimOutcomes>> claim(std::vector<ClaimRequest> requests, Instant now) override;
  Future<Result<std::optional<Link>>> edit(LinkKey key, Actor actor, Edit edit) override;
  Future<Result<std::optional<Spending>>> spend_click(ClickRequest request) override;
  Future<Result<ErasureStep>> erase(ErasureQuery query, Actor actor) override;
  Future<Result<std::size_t>> archive(Instant expired_before) override;
  Future<Result<std::vector<AuditEntry>>> audit(AuditQuery query) override;
  Future<Result<std::vector<Link>>> by_age(AgeQuery query) override;
  Future<Result<LinkChanges>> changes_in(WorkspaceId workspace, std::optional<AuditMark> after) override;
  Future<Result<std::vector<Link>>> links_after(LinkId past, std::size_t limit) override;
  Future<Result<Page<LinkKey>>> scan_keys(std::string cursor, std::size_t limit) override;
  Future<Result<std::string>> lineage() override { return shards_->at_home().lineage(); }
  Future<Result<FeedPosition>> feed_end() override;
  Future<Result<FeedPage>> read_feed(FeedPosition after, std::size_t limit) override;

 private:
  std::unique_ptr<ShardSet> shards_;
};

/// One replica of each shard. The shards must outlive it.
class ShardReplicas final : public Replica {
 public:
  ShardReplicas(ShardSet& shards, std::size_t replica) : shards_(shards), replica_(replica) {}

  Future<Result<CopiedLinks>> find(std::vector<LinkKey> keys) override;
  Future<Result<FeedPosition>> position() override;

 private:
  ShardSet& shards_;
  std::size_t replica_;
};

}  // namespace linnet::postgres
