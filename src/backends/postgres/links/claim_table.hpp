#pragma once

#include <absl/container/flat_hash_map.h>

#include "backends/postgres/client/columns.hpp"
#include "backends/sql/links/claim_table.hpp"

namespace linnet::postgres {

/// Every key is in the result.
sql::ClaimMap read_claims(Connection& connection, std::span<const ClaimKey> keys);
/// Each in place of the one that is there.
void write_claims(Connection& connection, const sql::ClaimMap& claims);

/// Reads all that it was asked for in one round trip, and keeps its writes until `flush`.
class ClaimTable final : public sql::ClaimTable {
 public:
  explicit ClaimTable(Connection& connection) : connection_(connection) {}

  void ask_for(const ClaimKey& key) override;
  /// Like `ask_for`, for `link_named` and `add_link`.
  void ask_for_link(const LinkKey& key) { wanted_links_.add(key.domain, key.code); }

  /// Makes the round trip now. The first read would make it otherwise.
  void read_wanted();

  std::optional<NameClaim> find(const ClaimKey& key) override;
  std::optional<NameClaim> link_named(const LinkKey& key) override;
  /// Notes a link that this transaction makes. False if another has its key.
  bool add_link(const LinkKey& key, const Link& link);
  void put(const ClaimKey& key, const std::optional<NameClaim>& claim) override;
  void flush(Instant now) override;

 private:
  Connection& connection_;
  Columns wanted_claims_;
  Columns wanted_links_;
  sql::ClaimMap known_;
  sql::ClaimMap changed_;
  absl::flat_hash_map<LinkKey, NameClaim> links_;
};

}  // namespace linnet::postgres
