#include "backends/postgres/links/claim_table.hpp"

#include <algorithm>

#include "backends/postgres/slot_map.hpp"

namespace linnet::postgres {
namespace {

void add_key(Columns& keys, const ClaimKey& key) { keys.add(key.kind, key.scope, Blob{key.name}, key.item); }

Query ask_for_claims(Connection& connection, const Columns& keys) {
  // The LIMIT keeps the plan at one probe of the index for each key.
  static const std::string sql = fmt::format(R"(
      SELECT found.* FROM {{}} AS wanted (its_kind, its_scope, its_name, its_item), LATERAL (
        SELECT {0}, {1} FROM claims WHERE ({0}) = (its_kind, its_scope, its_name, its_item) LIMIT 1) AS found)",
                                             sql::claim_key_columns, sql::claim_columns);
  return Query(keys.run(connection, sql));
}

void take_claims(Query& rows, sql::ClaimMap& claims) {
  while (rows.next()) {
    const ClaimKey key = sql::read_claim_key(rows);
    claims[key] = sql::read_claim(rows);
  }
}

}  // namespace

sql::ClaimMap read_claims(Connection& connection, std::span<const ClaimKey> keys) {
  sql::ClaimMap claims;
  Columns wanted;
  for (const ClaimKey& key : keys) {
    if (claims.try_emplace(key).second) add_key(wanted, key);
  }
  if (wanted.empty()) return claims;
  Query rows = ask_for_claims(connection, wanted);
  take_claims(rows, claims);
  return claims;
}

void write_claims(Connection& connection, const sql::ClaimMap& claims) {
  if (claims.empty()) return;
  Columns keys;
  Columns rows;
  for (const auto& [key, claim] : claims) {
    add_key(keys, key);
    if (!claim) continue;
    rows.add(key.kind, key.scope, Blob{key.name}, key.item, claim->workspace, claim->creator, claim->link,
             sql::lapse_of(*claim), Blob{claim->fingerprint}, Blob{claim->answer}, slot_of_claim(key));
  }
  keys.run(connection, R"(
      DELETE FROM claims WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM claims WHERE (kind, scope, name, item) = (its_kind, its_scope, its_name, its_item))
        FROM {} AS given (its_kind, its_scope, its_name, its_item))))")
      ->discard();
  rows.insert(connection, fmt::format("claims ({}, {}, slot)", sql::claim_key_columns, sql::claim_columns));
}

void ClaimTable::ask_for(const ClaimKey& key) { add_key(wanted_claims_, key); }

void ClaimTable::read_wanted() {
  std::optional<Query> claims;
  if (!wanted_claims_.empty()) claims.emplace(ask_for_claims(connection_, std::exchange(wanted_claims_, {})));
  if (!wanted_links_.empty()) {
    Query rows(std::exchange(wanted_links_, {}).run(connection_, R"(
        SELECT its_domain, its_code, found.* FROM {} AS wanted (its_domain, its_code), LATERAL (
          SELECT workspace_id, creator_id, id FROM links WHERE domain_id = its_domain AND code_key = its_code
          LIMIT 1) AS found)"));
    while (rows.next()) {
      const LinkKey key{rows.read<DomainId>(), rows.read<std::string>()};
      links_.emplace(key, NameClaim{rows.read<WorkspaceId>(), rows.read<CallerId>(), rows.read<LinkId>()});
    }
  }
  if (claims) take_claims(*claims, known_);
}

std::optional<NameClaim> ClaimTable::find(const ClaimKey& key) {
  read_wanted();
  const auto found = known_.find(key);
  return found == known_.end() ? std::nullopt : found->second;
}

std::optional<NameClaim> ClaimTable::link_named(const LinkKey& key) {
  read_wanted();
  const auto found = links_.find(key);
  return found == links_.end() ? std::nullopt : std::optional(found->second);
}

bool ClaimTable::add_link(const LinkKey& key, const Link& link) {
  read_wanted();
  return links_.emplace(key, NameClaim::of(link)).second;
}

void ClaimTable::put(const ClaimKey& key, const std::optional<NameClaim>& claim) {
  read_wanted();
  known_[key] = changed_[key] = claim;
}

void ClaimTable::flush(Instant now) {
  const auto lapsing = std::ranges::count_if(
      changed_, [](const auto& entry) { return entry.second && sql::lapse_of(*entry.second); });
  write_claims(connection_, std::exchange(changed_, {}));
  if (lapsing == 0) return;
  connection_.execute(R"(
      DELETE FROM claims
      WHERE ctid = ANY (ARRAY(SELECT ctid FROM claims WHERE lapses_at <= ? ORDER BY lapses_at LIMIT ?)))",
                      now, 2 * lapsing);
}

}  // namespace linnet::postgres
