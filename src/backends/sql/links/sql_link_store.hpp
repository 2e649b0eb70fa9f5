#pragma once

#include "backends/sql/database.hpp"
#include "backends/sql/links/link_table.hpp"
#include "links/store/link_store.hpp"

namespace linnet::sql {

/// The feed's end, inside a transaction.
FeedMark last_mark(Connection& connection);

/// The last `count` ids before a counter, which is absent if its row is.
Result<IdBlock> block_before(std::optional<std::uint64_t> counter, std::uint64_t count);

/// All of a LinkStore that is the same in every database.
class SqlLinkStore : public LinkStore {
 public:
  /// The queued work ends after a derived class does, so that work may refer only to the table and to this
  /// class.
  SqlLinkStore(std::unique_ptr<Database> database, std::shared_ptr<const LinkTable> table)
      : table_(std::move(table)), database_(std::move(database)) {}

  [[nodiscard]] const CodeScheme& code_scheme() const final { return table_->scheme(); }
  Future<Result<ClaimOutcomes>> holders(std::vector<ClaimKey> keys, Instant now) final;
  Future<Result<ClaimOutcomes>> claim(std::vector<ClaimRequest> requests, Instant now) final;
  Future<Result<std::vector<Link>>> by_age(AgeQuery query) final;
  Future<Result<LinkChanges>> changes_in(WorkspaceId workspace, std::optional<AuditMark> after) final;
  Future<Result<Links>> find_by_id(std::vector<LinkId> ids) override;
  Future<Result<std::optional<Link>>> edit(LinkKey key, Actor actor, Edit edit) final;
  Future<Result<std::optional<Spending>>> spend_click(ClickRequest request) final;
  Future<Result<ErasureStep>> erase(ErasureQuery query, Actor actor) final;
  Future<Result<std::size_t>> archive(Instant expired_before) final;
  Future<Result<std::vector<AuditEntry>>> audit(AuditQuery query) final;
  Future<Result<std::vector<Link>>> links_after(LinkId past, std::size_t limit) final;
  Future<Result<Page<LinkKey>>> scan_keys(std::string cursor, std::size_t limit) final;
  Future<Result<FeedPosition>> feed_end() override;

  Database& database() { return *database_; }

 private:
  std::shared_ptr<const LinkTable> table_;
  std::unique_ptr<Database> database_;
};

}  // namespace linnet::sql
