#include "backends/sql/links/create_transaction.hpp"

#include "links/codes/stems.hpp"
#include "links/names/external_ids.hpp"

namespace linnet::sql {
namespace {

/// False, with nothing changed, if one of its names is taken.
bool add_link(CreateLedger& ledger, const Link& link, Claiming claiming, Instant now) {
  const LinkKey key = ledger.key_of(link);
  const NameClaim own = NameClaim::of(link);
  std::optional<ClaimKey> to_claim;
  if (std::optional<LinkKey> stem = stem_to_check(key, claiming)) {
    // A link whose name is the stem holds it with no claim, and another link of that name makes the insert
    // fail.
    const bool extends_stem = *stem != key;
    ClaimRequest request{
        .key = ClaimKey::of_stem(std::move(*stem)), .proposal = own, .yields_to_link = extends_stem};
    const ClaimOutcome outcome = judge(ledger.claims(), request, now);
    if (outcome.holder && !outcome.holder->admits(own)) return false;
    if (outcome.is_granted && extends_stem) to_claim = std::move(request.key);
  }
  const std::optional<ClaimRequest> external = external_id_to_claim(link, claiming, now);
  if (external && !judge(ledger.claims(), *external, now).is_granted) return false;
  if (!ledger.insert(link, key)) return false;
  if (external) ledger.claims().put(external->key, external->proposal);
  if (to_claim) ledger.claims().put(*to_claim, own);
  return true;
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
    const NewLink& wanted = *item.new_link;
    if (auto reused = wanted.reuse_existing ? ledger.reusable(wanted) : std::nullopt)
      outcome.emplace(std::move(*reused)).was_reused = true;
    else if (add_link(ledger, wanted.link, claiming, batch.now))
      outcome.emplace(wanted.link);
    if (outcome && !requests.empty())
      ledger.claims().put(requests[i].key, answer_claim(*outcome, item.fingerprint, batch.now));
  }
  return outcomes;
}

}  // namespace linnet::sql
