#pragma once

#include "backends/sql/links/claim_table.hpp"

namespace linnet::sql {

/// What creating links reads and writes. Each read sees the writes before it.
class CreateLedger {
 public:
  virtual ~CreateLedger() = default;

  virtual ClaimTable& claims() = 0;
  /// The earliest link that `can_be_reused`.
  virtual std::optional<Link> reusable(const NewLink& wanted) = 0;
  [[nodiscard]] virtual LinkKey key_of(const Link& link) const = 0;
  /// False, with nothing changed, if the code is taken.
  virtual bool insert(const Link& link, const LinkKey& key) = 0;
};

/// When the links whose names extend their stem claim it.
enum class StemClaiming : std::uint8_t {
  with_link,
  /// The stem may be in another database, where the caller has claimed it.
  done_before,
};

/// The stem that a create must look at in its own transaction, if any.
std::optional<LinkKey> stem_to_check(const LinkKey& key, StemClaiming claiming);

/// LinkWriter::create, inside a transaction.
Result<Outcomes> create_links(CreateLedger& ledger, const CreateBatch& batch,
                              StemClaiming claiming = StemClaiming::with_link);

}  // namespace linnet::sql
