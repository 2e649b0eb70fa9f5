#include "backends/sqlite/links/create_ledger.hpp"

#include "backends/sqlite/links/claim_table.hpp"
#include "backends/sqlite/links/target_index.hpp"

namespace linnet::sqlite {
namespace {

class FileLedger final : public sql::CreateLedger {
 public:
  FileLedger(Connection& connection, const LinkTable& table)
      : connection_(connection), table_(table), claims_(connection, table) {}

  sql::ClaimTable& claims() override { return claims_; }
  std::optional<Link> reusable(const NewLink& wanted) override { return find_reusable(connection_, wanted); }
  [[nodiscard]] LinkKey key_of(const Link& link) const override {
    return table_.key_of(link.domain, link.code);
  }
  bool insert(const Link& link, const LinkKey& key) override { return table_.insert(connection_, link, key); }

 private:
  Connection& connection_;
  const LinkTable& table_;
  ClaimTable claims_;
};

}  // namespace

Result<Outcomes> create_links(Connection& connection, const LinkTable& table, const CreateBatch& batch) {
  FileLedger ledger(connection, table);
  auto outcomes = sql::create_links(ledger, batch);
  ledger.claims().flush(batch.now);
  return outcomes;
}

}  // namespace linnet::sqlite
