#include "backends/postgres/links/create_ledger.hpp"

#include <absl/container/flat_hash_map.h>

#include "backends/postgres/links/claim_table.hpp"

namespace linnet::postgres {
namespace {

Query ask_for_reusable(Connection& connection, const LinkTable& table, const NewLink& wanted) {
  // The conditions are those of `can_be_reused`.
  const std::string sql = fmt::format(R"(
      SELECT {} FROM links
      WHERE target_hash = ?1 AND target = ?2 AND +workspace_id = ?3 AND +domain_id = ?4 AND options = ?5
        AND state = 0 AND is_deleted = 0 AND coalesce(expires_at > ?6, true) AND coalesce(starts_at <= ?6, true)
        AND (?7 IS NULL OR creator_id = ?7) AND (?8 IS NULL OR expires_at = ?8) AND (?9 IS NULL OR redirect_type = ?9)
        AND (?10 = '' OR code = ?10) AND {} <> 0
      ORDER BY id LIMIT 1)",
                                      sql::link_columns(), table.held());
  const Link& link = wanted.link;
  const auto only_if = [](bool matters, auto value) { return matters ? std::optional(value) : std::nullopt; };
  return connection.query(
      sql, target_hash(link), link.target.text(), link.workspace, link.domain, Blob{link.options.encode()},
      link.created_at, only_if(wanted.reuses_only_own, link.creator),
      only_if(link.lifecycle.expires_at != Lifecycle::never, link.lifecycle.expires_at),
      only_if(wanted.chose_redirect_type, link.redirect_type), wanted.has_alias ? link.code.text() : "");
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
  GroupLedger(Connection& connection, const LinkTable& table, std::span<const Creation* const> creations)
      : connection_(connection), table_(table), claims_(connection) {
    for (const Creation* const creation : creations) {
      for (const CreateItem& item : creation->batch->items) {
        if (!creation->batch->idempotency_key.empty())
          claims_.ask_for(sql::request_for(*creation->batch, item).key);
        if (item.new_link) ask_about(*item.new_link, creation->claiming);
      }
    }
    claims_.read_wanted();
  }

  sql::ClaimTable& claims() override { return claims_; }

  std::optional<Link> reusable(const NewLink& wanted) override {
    if (auto earlier = read_reusable(reusable_.at(&wanted), wanted)) return earlier;
    const auto made =
        std::ranges::find_if(new_links_, [&](const Link& link) { return can_be_reused(link, wanted); });
    return made == new_links_.end() ? std::nullopt : std::optional(*made);
  }

  [[nodiscard]] LinkKey key_of(const Link& link) const override {
    return table_.key_of(link.domain, link.code);
  }

  bool insert(const Link& link, const LinkKey& key) override {
    if (!claims_.add_link(key, link)) return false;
    new_links_.push_back(link);
    return true;
  }

  void flush(Instant now) {
    table_.insert(connection_, new_links_);
    claims_.flush(now);
  }

 private:
  void ask_about(const NewLink& wanted, sql::Claiming claiming) {
    const LinkKey key = key_of(wanted.link);
    claims_.ask_for_link(key);
    if (const std::optional<LinkKey> stem = stem_to_check(key, claiming)) {
      claims_.ask_for(ClaimKey::of_stem(*stem));
      if (*stem != key) claims_.ask_for_link(*stem);
    }
    if (const auto external = external_id_to_claim(wanted.link, claiming, Instant()))
      claims_.ask_for(external->key);
    if (wanted.reuse_existing) reusable_.emplace(&wanted, ask_for_reusable(connection_, table_, wanted));
  }

  Connection& connection_;
  const LinkTable& table_;
  ClaimTable claims_;
  std::map<const NewLink*, Query> reusable_;
  std::vector<Link> new_links_;
};

/// An idempotency key, an external id or a search for a link to reuse needs a database that has everything.
bool holds_all_of(const SlotMap& map, bool is_whole, const Creation& creation) {
  const LinkTable& table = *creation.table;
  const CreateBatch& batch = *creation.batch;
  const auto holds = [&](const CreateItem& item) {
    if (!item.new_link) return true;
    const Link& link = item.new_link->link;
    const LinkKey key = table.key_of(link.domain, link.code);
    const LinkKey stem = stem_to_check(key, creation.claiming).value_or(key);
    const ShardNumber self = table.identity().number();
    return !item.new_link->reuse_existing && !external_id_to_claim(link, creation.claiming, batch.now) &&
           map[slot_of(key)] == self && map[slot_of(stem)] == self;
  };
  return is_whole || (batch.idempotency_key.empty() && std::ranges::all_of(batch.items, holds));
}

}  // namespace

std::vector<Result<Outcomes>> create_together(Connection& connection,
                                              std::span<const Creation* const> creations) {
  const LinkTable& table = *creations.front()->table;
  SlotsQuery slots(connection, table.identity());
  GroupLedger ledger(connection, table, creations);
  const Result<SlotMap> map = slots.read();
  if (!map) return {creations.size(), map.error()};
  const bool is_whole = table.identity().number() == home && *map == SlotMap();
  std::vector<Result<Outcomes>> outcomes;
  outcomes.reserve(creations.size());
  Instant now = Instant::min();
  for (const Creation* const creation : creations) {
    outcomes.push_back(holds_all_of(*map, is_whole, *creation)
                           ? create_links(ledger, *creation->batch, creation->claiming)
                           : misrouted());
    now = std::max(now, creation->batch->now);
  }
  ledger.flush(now);
  return outcomes;
}

Result<std::optional<Link>> find_reusable(Connection& connection, const LinkTable& table,
                                          const NewLink& wanted) {
  Query row = ask_for_reusable(connection, table, wanted);
  TRY(table.check_share(connection));
  return read_reusable(row, wanted);
}

}  // namespace linnet::postgres
