#include "backends/sql/links/create_transaction.hpp"

namespace linnet::sql {
namespace {

std::optional<Created> create_one(CreateLedger& ledger, const NewLink& wanted) {
  if (wanted.reuse_existing) {
    if (auto earlier = ledger.reusable(wanted)) return Created{std::move(*earlier), true};
  }
  const LinkKey key = ledger.key_of(wanted.link);
  const std::optional<LinkKey> stem = wanted.has_claimed_stem ? std::nullopt : stem_of(key);
  if (stem) {
    std::optional<StemHolder> holder = ledger.claim_on(*stem);
    // If the stem is the whole name, a link that has it makes the insert fail.
    if (!holder && *stem != key) holder = ledger.link_named(*stem);
    if (holder && !holder->admits(wanted.link)) return std::nullopt;
  }
  if (!ledger.insert(wanted.link)) return std::nullopt;
  if (stem && *stem != key) ledger.claim(*stem, StemHolder::of(wanted.link));
  return Created{wanted.link};
}

}  // namespace

Error mismatch() {
  return {ErrorCode::idempotency_mismatch,
          "This idempotency key was used for a different request. Use a new key, or repeat that request "
          "exactly."};
}

Result<Outcomes> create_links(CreateLedger& ledger, const CreateBatch& batch) {
  const bool has_key = !batch.idempotency_key.empty();
  Outcomes outcomes(batch.items.size());
  for (std::size_t i = 0; has_key && i < outcomes.size(); ++i) {
    std::optional<RecordedAnswer> recalled = ledger.recall(batch, batch.items[i]);
    if (!recalled) continue;
    if (recalled->fingerprint != batch.items[i].fingerprint) return mismatch();
    recalled->created.is_replay = true;
    outcomes[i] = std::move(recalled->created);
  }
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const CreateItem& item = batch.items[i];
    std::optional<Created>& outcome = outcomes[i];
    if (outcome || !item.new_link) continue;
    outcome = create_one(ledger, *item.new_link);
    if (outcome && has_key) ledger.record(batch, item, *outcome);
  }
  return outcomes;
}

std::string answer_columns() { return fmt::format("fingerprint, was_reused, {}", link_columns); }

RecordedAnswer read_answer(Query& row) {
  auto fingerprint = row.read<std::string>();
  const bool was_reused = row.read<bool>();
  return {std::move(fingerprint), {read_link(row), was_reused}};
}

}  // namespace linnet::sql
