#include "backends/sqlite/links/claim_table.hpp"

namespace linnet::sqlite {

void write_claim(Connection& connection, const ClaimKey& key, const std::optional<NameClaim>& claim) {
  if (!claim) {
    connection.execute("DELETE FROM claims WHERE kind = ? AND scope = ? AND name = ? AND item = ?", key.kind,
                       key.scope, Blob{key.name}, key.item);
    return;
  }
  static const std::string sql =
      fmt::format("REPLACE INTO claims ({}, {}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  sql::claim_key_columns, sql::claim_columns);
  connection.execute(sql, key.kind, key.scope, Blob{key.name}, key.item, claim->workspace, claim->creator,
                     claim->link, sql::lapse_of(*claim), Blob{claim->fingerprint}, Blob{claim->answer});
}

std::optional<NameClaim> ClaimTable::find(const ClaimKey& key) {
  static const std::string sql = fmt::format(
      "SELECT {} FROM claims WHERE kind = ? AND scope = ? AND name = ? AND item = ?", sql::claim_columns);
  Query row = connection_.query(sql, key.kind, key.scope, Blob{key.name}, key.item);
  return row.next() ? std::optional(sql::read_claim(row)) : std::nullopt;
}

std::optional<NameClaim> ClaimTable::link_named(const LinkKey& key) {
  const std::optional<Link> link = links_.find(connection_, key);
  return link ? std::optional(NameClaim::of(*link)) : std::nullopt;
}

void ClaimTable::put(const ClaimKey& key, const std::optional<NameClaim>& claim) {
  write_claim(connection_, key, claim);
  if (claim && sql::lapse_of(*claim)) ++lapsing_;
}

void ClaimTable::flush(Instant now) {
  if (lapsing_ == 0) return;
  connection_.execute(
      "DELETE FROM claims WHERE rowid IN (SELECT rowid FROM claims WHERE lapses_at <= ? ORDER BY lapses_at "
      "LIMIT ?)",
      now, 2 * std::exchange(lapsing_, 0));
}

}  // namespace linnet::sqlite
