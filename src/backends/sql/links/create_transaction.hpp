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

/// When links claim their external ids, and the stems that their names extend.
enum class Claiming : std::uint8_t {
  with_link,
  /// Those may be in other databases, where the caller has claimed them.
  done_before,
};

/// The stem that a create must look at in its own transaction, if any.
std::optional<LinkKey> stem_to_check(const LinkKey& key, Claiming claiming);

/// The same for its external id.
std::optional<ClaimRequest> external_id_to_claim(const Link& link, Claiming claiming, Instant now);

/// LinkWriter::create, inside a transaction.
Result<Outcomes> create_links(CreateLedger& ledger, const CreateBatch& batch,
                              Claiming claiming = Claiming::with_link);

}  // namespace linnet::sql
