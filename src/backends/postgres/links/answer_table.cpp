#include "backends/postgres/links/answer_table.hpp"

namespace linnet::postgres {

void AnswerTable::ask_for(const CreateBatch& batch) {
  static const std::string sql = fmt::format(
      "SELECT item, {} FROM create_answers WHERE caller_id = ? AND idempotency_key = ? AND +answered_at > ?",
      sql::answer_columns());
  asked_.emplace_back(&batch, connection_.query(sql, batch.caller, batch.idempotency_key,
                                                Instant(batch.now - CreateBatch::key_lifetime)));
}

void AnswerTable::read_asked() {
  for (auto& [batch, rows] : std::exchange(asked_, {})) {
    while (rows.next()) {
      const auto item = rows.read<std::uint32_t>();
      answers_.emplace(Place{batch->caller, batch->idempotency_key, item}, read_answer(rows));
    }
  }
}

std::optional<sql::RecordedAnswer> AnswerTable::recall(const CreateBatch& batch, const CreateItem& item) {
  read_asked();
  const auto found = answers_.find({batch.caller, batch.idempotency_key, item.position});
  return found == answers_.end() ? std::nullopt : std::optional(found->second);
}

void AnswerTable::record(const CreateBatch& batch, const CreateItem& item, const Created& created) {
  const Place place{batch.caller, batch.idempotency_key, item.position};
  answers_.insert_or_assign(place, sql::RecordedAnswer{item.fingerprint, created});
  recorded_[place] = batch.now;
}

void AnswerTable::flush() {
  if (recorded_.empty()) return;
  Columns places;
  Columns rows;
  for (const auto& [place, time] : recorded_) {
    const auto& [caller, key, item] = place;
    const auto& [fingerprint, created] = answers_.at(place);
    places.add(caller, Blob{key}, item);
    rows.add_row(sql::LinkValues(created.link).all(), caller, Blob{key}, item, time, Blob{fingerprint},
                 created.was_reused);
  }
  // Old answers go: those that are in the way, and then more lapsed ones than are added.
  places
      .run(connection_, R"(
      DELETE FROM create_answers WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM create_answers WHERE (caller_id, idempotency_key, item) = (caller, key, place))
        FROM {} AS given (caller, key, place))))")
      ->discard();
  connection_.execute(R"(
      DELETE FROM create_answers
      WHERE ctid = ANY (ARRAY(SELECT ctid FROM create_answers WHERE answered_at <= ? ORDER BY answered_at LIMIT ?)))",
                      Instant(recorded_.begin()->second - CreateBatch::key_lifetime), 2 * recorded_.size());
  rows.insert(
      connection_,
      fmt::format(
          "create_answers ({}, caller_id, idempotency_key, item, answered_at, fingerprint, was_reused)",
          sql::link_columns));
}

}  // namespace linnet::postgres
