#include "backends/sql/links/claim_table.hpp"

#include "links/fields/link_record.hpp"

namespace linnet::sql {
namespace {

Error mismatch() {
  return {ErrorCode::idempotency_mismatch,
          "This idempotency key was used for a different request. Use a new key, or repeat that request "
          "exactly."};
}

std::optional<NameClaim> standing_claim(ClaimTable& claims, const ClaimKey& key, Instant now) {
  std::optional<NameClaim> claim = claims.find(key);
  if (claim && claim->lapses_at <= now) claim.reset();
  return claim;
}

}  // namespace

ClaimKey read_claim_key(Query& row) {
  return {row.read<ClaimKind>(), row.read<std::uint64_t>(), row.read<std::string>(),
          row.read<std::uint32_t>()};
}

NameClaim read_claim(Query& row) {
  return {row.read<WorkspaceId>(),          row.read<CallerId>(),    row.read<LinkId>(),
          row.read_or(NameClaim::for_ever), row.read<std::string>(), row.read<std::string>()};
}

ClaimOutcome judge(ClaimTable& claims, const ClaimRequest& request, Instant now) {
  std::optional<NameClaim> standing = standing_claim(claims, request.key, now);
  if ((standing ? standing->link : LinkId{}) != request.replaces) return {std::move(standing)};
  if (standing && request.key.kind == ClaimKind::external_id && standing->fingerprint != request.fingerprint)
    return {std::move(standing)};
  if (!standing && request.yields_to_link) {
    const std::optional<LinkKey> key = request.key.link_key();
    std::optional<NameClaim> named = key ? claims.link_named(*key) : std::nullopt;
    if (named && (!request.proposal || !named->admits(*request.proposal))) return {std::move(named)};
  }
  return {.holder = request.proposal, .is_granted = true};
}

Result<ClaimOutcomes> settle_claims(ClaimTable& claims, std::span<const ClaimRequest> requests, Instant now) {
  for (const ClaimRequest& request : requests) {
    const std::optional<NameClaim> standing = standing_claim(claims, request.key, now);
    if (standing && request.key.kind == ClaimKind::idempotency_key && request.replaces == LinkId{} &&
        standing->fingerprint != request.fingerprint)
      return mismatch();
  }
  ClaimOutcomes outcomes;
  outcomes.reserve(requests.size());
  for (const ClaimRequest& request : requests) {
    outcomes.push_back(judge(claims, request, now));
    const bool changes_something = request.proposal || request.replaces != LinkId{};
    if (outcomes.back().is_granted && changes_something) claims.put(request.key, request.proposal);
  }
  return outcomes;
}

ClaimRequest request_for(const CreateBatch& batch, const CreateItem& item) {
  return {.key = {ClaimKind::idempotency_key, static_cast<std::uint64_t>(batch.caller), batch.idempotency_key,
                  item.position},
          .fingerprint = item.fingerprint};
}

NameClaim answer_claim(const Created& created, std::string fingerprint, Instant now) {
  NameClaim claim = NameClaim::of(created.link);
  claim.lapses_at = now + CreateBatch::key_lifetime;
  claim.fingerprint = std::move(fingerprint);
  claim.answer = proto::encode(created);
  return claim;
}

Created answer_in(const NameClaim& claim) {
  std::optional<Created> created = proto::decode<Created>(claim.answer);
  if (!created || created->link.id != claim.link)
    throw Failure("the answer under an idempotency key is damaged");
  return std::move(*created);
}

}  // namespace linnet::sql
