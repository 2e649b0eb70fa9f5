#pragma once

#include "backends/sqlite/links/link_table.hpp"

namespace linnet::sqlite {

/// With no claim, it removes the one that is there.
void write_claim(Connection& connection, const ClaimKey& key, const std::optional<NameClaim>& claim);

/// Reads and writes at once, since no statement has far to go.
class ClaimTable : public sql::ClaimTable {
 public:
  ClaimTable(Connection& connection, const LinkTable& links) : connection_(connection), links_(links) {}

  std::optional<NameClaim> find(const ClaimKey& key) override;
  std::optional<NameClaim> link_named(const LinkKey& key) override;
  void put(const ClaimKey& key, const std::optional<NameClaim>& claim) override;
  void flush(Instant now) override;

 private:
  Connection& connection_;
  const LinkTable& links_;
  std::size_t lapsing_ = 0;
};

}  // namespace linnet::sqlite
