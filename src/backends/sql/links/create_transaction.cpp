#include "backends/sql/links/create_transaction.hpp"

#include "links/codes/stems.hpp"
#include "links/names/external_ids.hpp"

namespace linnet::sql {
namespace {

std::optional<Created> create_one(CreateLedger& ledger, const NewLink& wanted, Claiming claiming,
                                  Instant now) {
  if (wanted.reuse_existing) {
    if (auto earlier = ledger.reusable(wanted))
      return Created{.link = std::move(*earlier), .was_reused = true};
  }
  const LinkKey key = ledger.key_of(wanted.link);
  const NameClaim own = NameClaim::of(wanted.link);
  std::optional<ClaimKey> to_claim;
  if (std::optional<LinkKey> stem = stem_to_check(key, claiming)) {
    // A link whose name is the stem holds it with no claim, and another link of that name makes the insert
    // fail.
    const bool extends_stem = *stem != key;
    ClaimRequest request{
        .key = ClaimKey::of_stem(std::move(*stem)), .proposal = own, .yields_to_link = extends_stem};
    const ClaimOutcome outcome = judge(ledger.claims(), request, now);
    if (outcome.holder && !outcome.holder->admits(own)) return std::nullopt;
    if (outcome.is_granted && extends_stem) to_claim = std::move(request.key);
  }
  const std::optional<ClaimRequest> external = external_id_to_claim(wanted.link, claiming, now);
  if (external && !judge(ledger.claims(), *external, now).is_granted) return std::nullopt;
  if (!ledger.insert(wanted.link, key)) return std::nullopt;
  if (external) ledger.claims().put(external->key, external->proposal);
  if (to_claim) ledger.claims().put(*to_claim, own);
  return Created{wanted.link};
}

}  // namespace

std::optional<LinkKey> stem_to_check(const LinkKey& key, Claiming claiming) {
  std::optional<LinkKey> stem = stem_of(key);
  if (claiming == Claiming::done_before && stem != key) stem.reset();
  return stem;
}

std::optional<ClaimRequest> external_id_to_claim(const Link& link, Claiming claiming, Instant now) {
  if (link.external_id.empty() || claiming == Claiming::done_before) return std::nullopt;
  return external_id_request(link, 0, now);
}

Result<Outcomes> create_links(CreateLedger& ledger, const CreateBatch& batch, Claiming claiming) {
  std::vector<ClaimRequest> requests;
  if (!batch.idempotency_key.empty()) {
    for (const CreateItem& item : batch.items) requests.push_back(request_for(batch, item));
  }
  TRY_ASSIGN(const ClaimOutcomes earlier, settle_claims(ledger.claims(), requests, batch.now));

  Outcomes outcomes(batch.items.size());
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (const std::optional<NameClaim>& claim = earlier[i].holder)
      outcomes[i].emplace(answer_in(*claim)).is_replay = true;
  }
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const CreateItem& item = batch.items[i];
    std::optional<Created>& outcome = outcomes[i];
    if (outcome || !item.new_link) continue;
    outcome = create_one(ledger, *item.new_link, claiming, batch.now);
    if (outcome && !requests.empty())
      ledger.claims().put(requests[i].key, answer_claim(*outcome, item.fingerprint, batch.now));
  }
  return outcomes;
}

}  // namespace linnet::sql
