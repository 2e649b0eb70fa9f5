#include "backends/sqlite/create_transaction.hpp"

#include "backends/sqlite/target_index.hpp"

namespace linnet::sqlite {
namespace {

Result<std::optional<Created>> recall(Connection& connection, const CreateBatch& batch,
                                      const CreateItem& item) {
  static const std::string sql = fmt::format(
      "SELECT fingerprint, was_reused, {} FROM create_answers "
      "WHERE caller_id = ? AND idempotency_key = ? AND item = ? AND answered_at > ?",
      link_columns);
  const Instant oldest = batch.now - CreateBatch::key_lifetime;
  Query row = connection.query(sql, batch.caller, batch.idempotency_key, item.position, oldest);
  if (!row.next()) return std::nullopt;
  if (row.read<std::string_view>() != item.fingerprint) {
    return make_error(ErrorCode::idempotency_mismatch,
                      "This idempotency key was used for a different request. Use a new key, or repeat that "
                      "request exactly.");
  }
  const bool was_reused = row.read<bool>();
  return Created{read_link(row), was_reused, true};
}

void record(Connection& connection, const CreateBatch& batch, const CreateItem& item,
            const Created& created) {
  static const std::string sql = fmt::format(
      "REPLACE INTO create_answers (caller_id, idempotency_key, item, fingerprint, answered_at, was_reused, "
      "{0}) "
      "SELECT ?, ?, ?, ?, ?, ?, {0} FROM links WHERE id = ?",
      link_columns);
  connection.execute(sql, batch.caller, batch.idempotency_key, item.position, Blob{item.fingerprint},
                     batch.now, created.was_reused, created.link.id);
}

/// Rows are in order of time, so the lapsed ones come first.
void forget_old_answers(Connection& connection, Instant now, std::size_t most) {
  const Instant oldest = now - CreateBatch::key_lifetime;
  connection.execute(
      "DELETE FROM create_answers WHERE rowid < (SELECT min(rowid) FROM create_answers) + ? AND answered_at "
      "<= ?",
      most, oldest);
}

std::optional<Created> create_one(Connection& connection, const LinkTable& table, const NewLink& wanted) {
  if (wanted.reuse_existing) {
    if (auto earlier = find_stand_in(connection, wanted)) return Created{std::move(*earlier), true};
  }
  if (!table.insert(connection, wanted.link)) return std::nullopt;
  return Created{wanted.link};
}

}  // namespace

Result<std::vector<std::optional<Created>>> create_links(Connection& connection, const LinkTable& table,
                                                         const CreateBatch& batch) {
  const bool has_key = !batch.idempotency_key.empty();
  std::vector<std::optional<Created>> outcomes(batch.items.size());
  for (std::size_t i = 0; has_key && i < outcomes.size(); ++i) {
    auto recalled = recall(connection, batch, batch.items[i]);
    if (!recalled) return recalled.error();
    outcomes[i] = std::move(*recalled);
  }
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const CreateItem& item = batch.items[i];
    std::optional<Created>& outcome = outcomes[i];
    if (outcome || !item.new_link) continue;
    outcome = create_one(connection, table, *item.new_link);
    if (outcome && has_key) record(connection, batch, item, *outcome);
  }
  if (has_key) forget_old_answers(connection, batch.now, 2 * outcomes.size());
  return outcomes;
}

}  // namespace linnet::sqlite
