#include "backends/sqlite/links/create_ledger.hpp"

#include <absl/container/flat_hash_map.h>

#include "backends/sql/links/create_transaction.hpp"
#include "backends/sqlite/links/claim_table.hpp"
#include "backends/sqlite/links/target_index.hpp"

namespace linnet::sqlite {
namespace {

/// Keeps the new links' rows until `flush`, to write them together. The links must outlive it.
class GroupLedger final : public sql::CreateLedger, private ClaimTable {
 public:
  GroupLedger(Connection& connection, const LinkTable& table)
      : ClaimTable(connection, table),
        connection_(connection),
        table_(table),
        has_stem_claims_(connection.query("SELECT 1 FROM claims WHERE kind = ?", ClaimKind::stem).next()) {}

  sql::ClaimTable& claims() override { return *this; }

  std::optional<Link> reusable(const NewLink& wanted) override {
    write_rows();
    return find_reusable(connection_, wanted);
  }

  [[nodiscard]] LinkKey key_of(const Link& link) const override {
    return table_.key_of(link.domain, link.code);
  }

  bool insert(const Link& link, const LinkKey& key) override {
    if (unwritten_by_key_.contains(key) || !table_.take_code(connection_, link, key)) return false;
    unwritten_by_key_.emplace(key, &link);
    unwritten_.push_back(&link);
    return true;
  }

  void finish(Instant now) {
    write_rows();
    flush(now);
  }

 private:
  std::optional<NameClaim> find(const ClaimKey& key) override {
    return key.kind == ClaimKind::stem && !has_stem_claims_ ? std::nullopt : ClaimTable::find(key);
  }

  void put(const ClaimKey& key, const std::optional<NameClaim>& claim) override {
    has_stem_claims_ = has_stem_claims_ || key.kind == ClaimKind::stem;
    ClaimTable::put(key, claim);
  }

  std::optional<NameClaim> link_named(const LinkKey& key) override {
    const auto found = unwritten_by_key_.find(key);
    return found == unwritten_by_key_.end() ? ClaimTable::link_named(key) : NameClaim::of(*found->second);
  }

  void write_rows() {
    table_.insert(connection_, unwritten_);
    unwritten_.clear();
    unwritten_by_key_.clear();
  }

  Connection& connection_;
  const LinkTable& table_;
  /// Most stores have none, and then no create need look for one.
  bool has_stem_claims_;
  std::vector<const Link*> unwritten_;
  absl::flat_hash_map<LinkKey, const Link*> unwritten_by_key_;
};

}  // namespace

std::vector<Result<Outcomes>> create_together(Connection& connection,
                                              std::span<const Creation* const> creations) {
  GroupLedger ledger(connection, *creations.front()->table);
  std::vector<Result<Outcomes>> outcomes;
  outcomes.reserve(creations.size());
  Instant now = Instant::min();
  for (const Creation* const creation : creations) {
    outcomes.push_back(sql::create_links(ledger, creation->batch));
    now = std::max(now, creation->batch.now);
  }
  ledger.finish(now);
  return outcomes;
}

}  // namespace linnet::sqlite
