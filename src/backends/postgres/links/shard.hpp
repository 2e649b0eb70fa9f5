#pragma once

#include "backends/postgres/links/link_table.hpp"
#include "backends/sql/links/create_transaction.hpp"
#include "backends/sql/links/sql_link_store.hpp"
#include "links/link_copies.hpp"

namespace linnet::postgres {

using Databases = std::vector<std::unique_ptr<sql::Database>>;

/// One database's links, with its own feed. A call for what it does not hold is `misrouted`. So is one for
/// all of its links, unless it holds just what this process takes it to.
class Shard final : public sql::SqlLinkStore {
 public:
  /// `first_mark` is where its feed began.
  Shard(std::unique_ptr<sql::Database> database, Databases replicas,
        const std::shared_ptr<const LinkTable>& table, FeedMark first_mark, const Log& log);

  [[nodiscard]] ShardIdentity identity() const { return table_.identity(); }
  [[nodiscard]] ShardNumber number() const { return identity().number(); }

  Future<Result<IdBlock>> lease_ids(std::uint64_t count) override;
  Future<Result<Outcomes>> create(CreateBatch batch) override {
    return create(std::make_shared<CreateBatch>(std::move(batch)), sql::Claiming::with_link);
  }
  Future<Result<Outcomes>> create(std::shared_ptr<const CreateBatch> batch, sql::Claiming claiming);
  Future<Result<Links>> find(std::vector<LinkKey> keys) override;
  Future<Result<Links>> find_by_id(std::vector<LinkId> ids) override;
  /// For any but the home database: the changes whose audit entries have yet to go home.
  Future<Result<LinkChanges>> waiting_changes(WorkspaceId workspace);

  Future<Result<std::string>> lineage() override;
  /// These two also tell this process of the slots that have moved.
  Future<Result<FeedPosition>> feed_end() override;
  Future<Result<FeedPage>> read_feed(FeedPosition after, std::size_t limit) override;

  Future<Result<std::optional<Link>>> reusable(NewLink wanted);
  /// `replica` is counted round those that it has. The position's only mark is of this shard's feed.
  Future<Result<CopiedLinks>> find_on_replica(std::size_t replica, std::vector<LinkKey> keys);
  [[nodiscard]] bool has_replicas() const { return !replicas_.empty(); }
  /// It must have one.
  Future<Result<FeedMark>> mark_on_replica(std::size_t replica);

  /// Notes how a create went. A shard whose last one failed is passed over for a second at a time.
  void note_create(bool has_failed);
  [[nodiscard]] bool has_failed() const { return failed_at_.load() != SteadyTime(); }
  [[nodiscard]] bool is_resting() const {
    return std::chrono::steady_clock::now() < failed_at_.load() + Seconds(1);
  }

 private:
  Future<Result<CopiedLinks>> find_in(sql::Database& source, std::vector<LinkKey> keys) const;

  const LinkTable& table_;
  FeedMark first_mark_;
  const Log& log_;
  std::atomic<std::uint64_t> accounts_seen_ = 0;
  std::atomic<SteadyTime> failed_at_;
  Databases replicas_;
};

}  // namespace linnet::postgres
