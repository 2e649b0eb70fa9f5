#include "backends/postgres/links/create_ledger.hpp"

#include <absl/container/flat_hash_map.h>

#include "backends/postgres/links/answer_table.hpp"
#include "backends/sql/links/stem_table.hpp"

namespace linnet::postgres {
namespace {

Query ask_for_reusable(Connection& connection, const LinkTable& table, const NewLink& wanted) {
  // The conditions are those of `can_be_reused`.
  const std::string sql = fmt::format(R"(
      SELECT {} FROM links
      WHERE target_hash = ?1 AND target = ?2 AND +workspace_id = ?3 AND +domain_id = ?4 AND (options = ?5 OR position(?11 IN options) = 1)
        AND state = 0 AND is_deleted = 0 AND coalesce(expires_at > ?6, true) AND coalesce(starts_at <= ?6, true)
        AND (?7 IS NULL OR creator_id = ?7) AND (?8 IS NULL OR expires_at = ?8) AND (?9 IS NULL OR redirect_type = ?9)
        AND (?10 = '' OR code = ?10) AND {} <> 0
      ORDER BY id LIMIT 1)",
                                      sql::link_columns, table.held());
  const Link& link = wanted.link;
  const auto only_if = [](bool matters, auto value) { return matters ? std::optional(value) : std::nullopt; };
  return connection.query(
      sql, target_hash(link), link.target.text(), link.workspace, link.domain, Blob{link.options.encode()},
      link.created_at, only_if(wanted.reuses_only_own, link.creator),
      only_if(link.lifecycle.expires_at != Lifecycle::never, link.lifecycle.expires_at),
      only_if(wanted.chose_redirect_type, link.redirect_type), wanted.has_alias ? link.code.text() : "",
      Blob{link.options.encode_up_to_earlier()});
}

std::optional<Link> read_reusable(Query& row, const NewLink& wanted) {
  if (!row.next()) return std::nullopt;
  Link earlier = read_link(row);
  return can_be_reused(earlier, wanted) ? std::optional(std::move(earlier)) : std::nullopt;
}

/// Asks at the start for all that the batches could need, and keeps their writes until `flush`. No other
/// write can come between.
class GroupLedger final : public sql::CreateLedger {
 public:
  GroupLedger(Connection& connection, const LinkTable& table, std::span<const CreateBatch* const> batches)
      : connection_(connection), table_(table), answers_(connection) {
    Columns keys;
    Columns stems;
    for (const CreateBatch* const batch : batches) {
      if (!batch->idempotency_key.empty()) answers_.ask_for(*batch);
      for (const CreateItem& item : batch->items) {
        if (!item.new_link) continue;
        const NewLink& wanted = *item.new_link;
        const LinkKey key = table.key_of(wanted.link.domain, wanted.link.code);
        keys.add(key.domain, key.code);
        if (const std::optional<LinkKey> stem = stem_of(key)) {
          stems.add(stem->code);
          if (*stem != key) keys.add(stem->domain, stem->code);
        }
        if (wanted.reuse_existing) reusable_.emplace(&wanted, ask_for_reusable(connection, table, wanted));
      }
    }
    std::optional<Query> claims;
    if (!stems.empty()) claims.emplace(ask_for_claims(stems));
    if (!keys.empty()) read_taken(keys);
    while (claims && claims->next()) sql::add_claim_in(*claims, claims_);
  }

  std::optional<sql::RecordedAnswer> recall(const CreateBatch& batch, const CreateItem& item) override {
    return answers_.recall(batch, item);
  }

  void record(const CreateBatch& batch, const CreateItem& item, const Created& created) override {
    answers_.record(batch, item, created);
  }

  std::optional<Link> reusable(const NewLink& wanted) override {
    if (auto earlier = read_reusable(reusable_.at(&wanted), wanted)) return earlier;
    const auto made =
        std::ranges::find_if(new_links_, [&](const Link& link) { return can_be_reused(link, wanted); });
    return made == new_links_.end() ? std::nullopt : std::optional(*made);
  }

  [[nodiscard]] LinkKey key_of(const Link& link) const override {
    return table_.key_of(link.domain, link.code);
  }

  std::optional<StemHolder> link_named(const LinkKey& stem) override {
    const auto found = taken_.find(stem);
    return found == taken_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<StemHolder> claim_on(const LinkKey& stem) override {
    const auto found = claims_.find(stem.code);
    return found == claims_.end() ? std::nullopt : std::optional(found->second);
  }

  void claim(const LinkKey& stem, const StemHolder& holder) override {
    if (claims_.emplace(stem.code, holder).second) new_claims_.add(stem.code, holder.workspace, holder.link);
  }

  bool insert(const Link& link) override {
    if (!taken_.emplace(key_of(link), StemHolder::of(link)).second) return false;
    new_links_.push_back(link);
    return true;
  }

  void flush() {
    table_.insert(connection_, new_links_);
    new_claims_.insert(connection_, "stems (stem, workspace_id, link_id)");
    answers_.flush();
  }

 private:
  Query ask_for_claims(const Columns& stems) {
    return Query(stems.run(connection_, R"(
        SELECT found.* FROM {} AS wanted (its_stem),
          LATERAL (SELECT stem, workspace_id, link_id FROM stems WHERE stem = its_stem LIMIT 1) AS found)"));
  }

  void read_taken(const Columns& keys) {
    for (Query rows(keys.run(connection_, R"(
             SELECT its_domain, its_code, found.* FROM {} AS wanted (its_domain, its_code), LATERAL (
               SELECT workspace_id, id FROM links WHERE domain_id = its_domain AND code_key = its_code LIMIT 1) AS found)"));
         rows.next();) {
      const LinkKey key{rows.read<DomainId>(), rows.read<std::string>()};
      taken_.emplace(key, StemHolder{rows.read<WorkspaceId>(), rows.read<LinkId>()});
    }
  }

  Connection& connection_;
  const LinkTable& table_;
  AnswerTable answers_;
  absl::flat_hash_map<LinkKey, StemHolder> taken_;
  sql::StemClaims claims_;
  Columns new_claims_;
  std::map<const NewLink*, Query> reusable_;
  std::vector<Link> new_links_;
};

/// A key or a search for a stand-in needs a database that has everything.
bool holds_all_of(const SlotMap& map, bool is_whole, const LinkTable& table, const CreateBatch& batch) {
  const auto holds = [&](const CreateItem& item) {
    if (!item.new_link) return true;
    const Link& link = item.new_link->link;
    const LinkKey key = table.key_of(link.domain, link.code);
    const LinkKey stem = item.new_link->has_claimed_stem ? key : stem_of(key).value_or(key);
    const ShardNumber self = table.identity().number();
    return !item.new_link->reuse_existing && map[slot_of(key)] == self && map[slot_of(stem)] == self;
  };
  return is_whole || (batch.idempotency_key.empty() && std::ranges::all_of(batch.items, holds));
}

}  // namespace

std::vector<Result<sql::Outcomes>> create_together(Connection& connection, const LinkTable& table,
                                                   std::span<const CreateBatch* const> batches) {
  SlotsQuery slots(connection, table.identity());
  GroupLedger ledger(connection, table, batches);
  const Result<SlotMap> map = slots.read();
  if (!map) return {batches.size(), map.error()};
  const bool is_whole = table.identity().number() == home && *map == SlotMap();
  std::vector<Result<sql::Outcomes>> outcomes;
  outcomes.reserve(batches.size());
  for (const CreateBatch* const batch : batches)
    outcomes.push_back(holds_all_of(*map, is_whole, table, *batch) ? create_links(ledger, *batch)
                                                                   : misrouted());
  ledger.flush();
  return outcomes;
}

Result<std::optional<Link>> find_reusable(Connection& connection, const LinkTable& table,
                                          const NewLink& wanted) {
  Query row = ask_for_reusable(connection, table, wanted);
  if (const Result<> checked = table.check_share(connection); !checked) return checked.error();
  return read_reusable(row, wanted);
}

}  // namespace linnet::postgres
