#pragma once

#include "backends/sql/links/link_table.hpp"

namespace linnet::sql {

using Outcomes = std::vector<std::optional<Created>>;

/// What an item under an idempotency key was answered.
struct RecordedAnswer {
  std::string fingerprint;
  Created created;
};

/// What creating links reads and writes. Each read sees the writes before it.
class CreateLedger {
 public:
  virtual ~CreateLedger() = default;

  /// Nothing if there is no answer, or it has lapsed.
  virtual std::optional<RecordedAnswer> recall(const CreateBatch& batch, const CreateItem& item) = 0;
  virtual void record(const CreateBatch& batch, const CreateItem& item, const Created& created) = 0;
  /// The earliest link that `can_be_reused`.
  virtual std::optional<Link> reusable(const NewLink& wanted) = 0;
  [[nodiscard]] virtual LinkKey key_of(const Link& link) const = 0;
  /// These two are asked only about the stems of links that are to be made.
  virtual std::optional<StemHolder> link_named(const LinkKey& stem) = 0;
  virtual std::optional<StemHolder> claim_on(const LinkKey& stem) = 0;
  /// An earlier claim stays.
  virtual void claim(const LinkKey& stem, const StemHolder& holder) = 0;

  /// False, with nothing changed, if the code is taken.
  virtual bool insert(const Link& link) = 0;
};

/// For a key that has recorded another fingerprint.
Error mismatch();

/// LinkStore::create.
Result<Outcomes> create_links(CreateLedger& ledger, const CreateBatch& batch);

/// The columns of `create_answers` that `read_answer` reads.
std::string answer_columns();
RecordedAnswer read_answer(Query& row);

}  // namespace linnet::sql
