#include "backends/sqlite/links/create_ledger.hpp"

#include "backends/sql/links/stem_table.hpp"
#include "backends/sqlite/links/target_index.hpp"

namespace linnet::sqlite {
namespace {

class FileLedger final : public sql::CreateLedger {
 public:
  FileLedger(Connection& connection, const LinkTable& table) : connection_(connection), table_(table) {}

  std::optional<sql::RecordedAnswer> recall(const CreateBatch& batch, const CreateItem& item) override {
    static const std::string sql = fmt::format(
        "SELECT {} FROM create_answers WHERE caller_id = ? AND idempotency_key = ? AND item = ? AND "
        "answered_at > ?",
        sql::answer_columns());
    Query row = connection_.query(sql, batch.caller, batch.idempotency_key, item.position,
                                  Instant(batch.now - CreateBatch::key_lifetime));
    return row.next() ? std::optional(read_answer(row)) : std::nullopt;
  }

  void record(const CreateBatch& batch, const CreateItem& item, const Created& created) override {
    static const std::string sql = fmt::format(R"(
        REPLACE INTO create_answers (caller_id, idempotency_key, item, answered_at, {})
        SELECT ?, ?, ?, ?, ?, ?, {} FROM links WHERE id = ?)",
                                               sql::answer_columns(), sql::link_columns);
    connection_.execute(sql, batch.caller, batch.idempotency_key, item.position, batch.now,
                        Blob{item.fingerprint}, created.was_reused, created.link.id);
  }

  std::optional<Link> reusable(const NewLink& wanted) override { return find_reusable(connection_, wanted); }
  [[nodiscard]] LinkKey key_of(const Link& link) const override {
    return table_.key_of(link.domain, link.code);
  }

  std::optional<StemHolder> link_named(const LinkKey& stem) override {
    const std::optional<Link> link = table_.find(connection_, stem);
    return link ? std::optional(StemHolder::of(*link)) : std::nullopt;
  }

  std::optional<StemHolder> claim_on(const LinkKey& stem) override {
    Query row = connection_.query("SELECT workspace_id, link_id FROM stems WHERE stem = ?", stem.code);
    if (!row.next()) return std::nullopt;
    return StemHolder{row.read<WorkspaceId>(), row.read<LinkId>()};
  }

  void claim(const LinkKey& stem, const StemHolder& holder) override {
    sql::write_stem_claim(connection_, stem.code, holder);
  }

  bool insert(const Link& link) override { return table_.insert(connection_, link); }

 private:
  Connection& connection_;
  const LinkTable& table_;
};

}  // namespace

Result<sql::Outcomes> create_links(Connection& connection, const LinkTable& table, const CreateBatch& batch) {
  FileLedger ledger(connection, table);
  auto outcomes = sql::create_links(ledger, batch);
  if (outcomes && !batch.idempotency_key.empty()) {
    // Rows are in order of time, so the lapsed ones come first. One from a clock that ran ahead goes to the
    // back, or it would keep all that follow.
    connection.execute(R"(
        UPDATE create_answers SET rowid = (SELECT max(rowid) + 1 FROM create_answers)
        WHERE rowid = (SELECT min(rowid) FROM create_answers) AND answered_at > ?)",
                       Instant(batch.now + std::chrono::hours(1)));
    connection.execute(R"(
        DELETE FROM create_answers WHERE rowid < (SELECT min(rowid) FROM create_answers) + ? AND answered_at <= ?)",
                       2 * batch.items.size(), Instant(batch.now - CreateBatch::key_lifetime));
  }
  return outcomes;
}

}  // namespace linnet::sqlite
