#include "backends/postgres/create_ledger.hpp"

#include <absl/container/flat_hash_set.h>

#include <map>

namespace linnet::postgres {
namespace {

Query ask_for_stand_in(Connection& connection, const NewLink& wanted) {
  // The conditions are those of `can_stand_in`.
  static const std::string sql = fmt::format(R"(
      SELECT {} FROM links
      WHERE target_hash = ?1 AND target = ?2 AND +workspace_id = ?3 AND +domain_id = ?4 AND (options = ?5 OR position(?11 IN options) = 1)
        AND state = 0 AND is_deleted = 0 AND coalesce(expires_at > ?6, true) AND coalesce(starts_at <= ?6, true)
        AND (?7 IS NULL OR creator_id = ?7) AND (?8 IS NULL OR expires_at = ?8) AND (?9 IS NULL OR redirect_type = ?9)
        AND (?10 = '' OR code = ?10)
      ORDER BY id LIMIT 1)",
                                             sql::link_columns);
  const Link& link = wanted.link;
  const auto only_if = [](bool matters, auto value) { return matters ? std::optional(value) : std::nullopt; };
  return connection.query(
      sql, target_hash(link), link.target.text(), link.workspace, link.domain, Blob{link.options.encode()},
      link.created_at, only_if(wanted.reuses_only_own, link.creator),
      only_if(link.lifecycle.expires_at != Lifecycle::never, link.lifecycle.expires_at),
      only_if(wanted.chose_redirect_type, link.redirect_type), wanted.has_alias ? link.code.text() : "",
      Blob{link.options.encode_up_to_earlier()});
}

Query ask_for_answers(Connection& connection, const CreateBatch& batch) {
  static const std::string sql = fmt::format(
      "SELECT item, {} FROM create_answers WHERE caller_id = ? AND idempotency_key = ? AND +answered_at > ?",
      sql::answer_columns());
  return connection.query(sql, batch.caller, batch.idempotency_key,
                          Instant(batch.now - CreateBatch::key_lifetime));
}

/// Asks at the start for all that the batches could need, and keeps their writes until `flush`. No other
/// write can come between.
class GroupLedger final : public sql::CreateLedger {
 public:
  GroupLedger(Connection& connection, const LinkTable& table, std::span<const CreateBatch* const> batches)
      : connection_(connection), table_(table) {
    std::vector<std::pair<const CreateBatch*, Query>> answers;
    Columns keys;
    for (const CreateBatch* const batch : batches) {
      if (!batch->idempotency_key.empty()) answers.emplace_back(batch, ask_for_answers(connection, *batch));
      for (const CreateItem& item : batch->items) {
        if (!item.new_link) continue;
        const NewLink& wanted = *item.new_link;
        keys.add(wanted.link.domain, table.key_of(wanted.link.domain, wanted.link.code).code);
        if (wanted.reuse_existing) stand_ins_.emplace(&wanted, ask_for_stand_in(connection, wanted));
      }
    }
    if (!keys.empty()) read_taken(keys);
    for (auto& [batch, rows] : answers) {
      while (rows.next()) {
        const auto item = rows.read<std::uint32_t>();
        answers_[{batch->caller, batch->idempotency_key, item}] = read_answer(rows);
      }
    }
  }

  std::optional<sql::RecordedAnswer> recall(const CreateBatch& batch, const CreateItem& item) override {
    return answers_[{batch.caller, batch.idempotency_key, item.position}];
  }

  void record(const CreateBatch& batch, const CreateItem& item, const Created& created) override {
    answers_[{batch.caller, batch.idempotency_key, item.position}] = {item.fingerprint, created};
    new_answers_.add_row(sql::LinkValues(created.link).all(), batch.caller, Blob{batch.idempotency_key},
                         item.position, batch.now, Blob{item.fingerprint}, created.was_reused);
    answered_.add(batch.caller, Blob{batch.idempotency_key}, item.position);
    ++answer_count_;
    now_ = batch.now;
  }

  std::optional<Link> stand_in(const NewLink& wanted) override {
    if (Query& row = stand_ins_.at(&wanted); row.next()) {
      if (Link earlier = read_link(row); can_stand_in(earlier, wanted)) return earlier;
    }
    const auto made =
        std::ranges::find_if(new_links_, [&](const Link& link) { return can_stand_in(link, wanted); });
    return made == new_links_.end() ? std::nullopt : std::optional(*made);
  }

  bool insert(const Link& link) override {
    if (!taken_.insert(table_.key_of(link.domain, link.code)).second) return false;
    new_links_.push_back(link);
    return true;
  }

  void flush() {
    table_.insert(connection_, new_links_);
    if (answer_count_ == 0) return;
    // Lapsed answers go: those that are in the way, and then more than are added.
    answered_
        .run(connection_, R"(
        DELETE FROM create_answers WHERE ctid = ANY (ARRAY(
          SELECT (SELECT ctid FROM create_answers WHERE (caller_id, idempotency_key, item) = (caller, key, place))
          FROM {} AS given (caller, key, place))))")
        ->discard();
    connection_.execute(R"(
        DELETE FROM create_answers
        WHERE ctid = ANY (ARRAY(SELECT ctid FROM create_answers WHERE answered_at <= ? ORDER BY answered_at LIMIT ?)))",
                        Instant(now_ - CreateBatch::key_lifetime), 2 * answer_count_);
    new_answers_.insert(
        connection_,
        fmt::format(
            "create_answers ({}, caller_id, idempotency_key, item, answered_at, fingerprint, was_reused)",
            sql::link_columns));
  }

 private:
  void read_taken(const Columns& keys) {
    for (Query rows(keys.run(connection_, R"(
             SELECT its_domain, its_code FROM {} AS wanted (its_domain, its_code),
               LATERAL (SELECT FROM links WHERE domain_id = its_domain AND code_key = its_code LIMIT 1) AS found)"));
         rows.next();) {
      taken_.insert({rows.read<DomainId>(), rows.read<std::string>()});
    }
  }

  Connection& connection_;
  const LinkTable& table_;
  absl::flat_hash_set<LinkKey> taken_;
  std::map<std::tuple<CallerId, std::string, std::uint32_t>, std::optional<sql::RecordedAnswer>> answers_;
  std::map<const NewLink*, Query> stand_ins_;
  std::vector<Link> new_links_;
  Columns new_answers_;
  Columns answered_;
  std::size_t answer_count_ = 0;
  Instant now_;
};

}  // namespace

std::vector<Result<sql::Outcomes>> create_together(Connection& connection, const LinkTable& table,
                                                   std::span<const CreateBatch* const> batches) {
  GroupLedger ledger(connection, table, batches);
  std::vector<Result<sql::Outcomes>> outcomes;
  outcomes.reserve(batches.size());
  for (const CreateBatch* const batch : batches) outcomes.push_back(create_links(ledger, *batch));
  ledger.flush();
  return outcomes;
}

}  // namespace linnet::postgres
