#include "links/names/external_ids.hpp"

#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/store/link_reader.hpp"
#include "links/store/name_claims.hpp"

namespace linnet {
namespace {

ClaimKey key_for_id(WorkspaceId workspace, std::string_view id) {
  return {ClaimKind::external_id, static_cast<std::uint64_t>(workspace), digest(id)};
}

/// A claim's fingerprint is its version, a space, and its time.
std::uint32_t version_in(const NameClaim& claim) {
  return parse_integer<std::uint32_t>(cut(claim.fingerprint, ' ').before).value_or(0);
}
Instant time_in(const NameClaim& claim) {
  return Instant(Milliseconds(parse_integer<std::int64_t>(cut(claim.fingerprint, ' ').after).value_or(0)));
}

bool has_id(const std::optional<Link>& link, WorkspaceId workspace, std::string_view id) {
  return link && link->workspace == workspace && link->external_id == id;
}

Error id_taken_by(const Link& holder) {
  return make_error(ErrorCode::external_id_taken, "The external id {} belongs to the link {}{}.",
                    quote(holder.external_id), quote(holder.code.text()),
                    holder.lifecycle.is_deleted
                        ? ", which was deleted. Restore that link to use it, or to take the id from it"
                        : "");
}

}  // namespace

ClaimRequest external_id_request(const Link& link, std::uint32_t version, Instant now) {
  NameClaim claim = NameClaim::of(link);
  claim.fingerprint = fmt::format("{} {}", version, now.time_since_epoch().count());
  return {.key = key_for_id(link.workspace, link.external_id), .proposal = std::move(claim)};
}

Future<Result<Links>> ExternalIds::find(WorkspaceId workspace, std::vector<std::string> ids) {
  Links links(ids.size());
  if (ids.empty()) co_return links;
  std::vector<ClaimKey> keys;
  keys.reserve(ids.size());
  for (const std::string& id : ids) keys.push_back(key_for_id(workspace, id));
  CO_TRY_ASSIGN(const ClaimOutcomes claims, co_await claims_.holders(std::move(keys), clock_.now()));
  std::vector<std::size_t> places;
  std::vector<LinkId> claimants;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::optional<NameClaim>& claim = claims[i].holder;
    if (!claim) continue;
    places.push_back(i);
    claimants.push_back(claim->link);
  }
  CO_TRY_ASSIGN(Links found, co_await links_.find_by_id(std::move(claimants)));
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (has_id(found[i], workspace, ids[places[i]])) links[places[i]] = std::move(found[i]);
  }
  co_return links;
}

Future<Result<bool>> ExternalIds::claim_for_edit(Link link) {
  CO_TRY_ASSIGN(const auto found, co_await replaceable_claim(link));
  ClaimRequest request = external_id_request(link, link.version, clock_.now());
  if (const std::optional<NameClaim>& earlier = found) {
    if (earlier->link == link.id && version_in(*earlier) > link.version) co_return false;
    request.replaces = earlier->link;
    request.fingerprint = earlier->fingerprint;
  }
  co_return co_await settle(std::move(request));
}

Future<Result<bool>> ExternalIds::clear_way_for(Link link) {
  CO_TRY_ASSIGN(const auto found, co_await replaceable_claim(link));
  const std::optional<NameClaim>& stale = found;
  if (!stale) co_return false;
  ClaimRequest removal{.key = key_for_id(link.workspace, link.external_id),
                       .fingerprint = stale->fingerprint,
                       .replaces = stale->link};
  CO_TRY(co_await settle(std::move(removal)));
  co_return true;
}

Future<Result<std::optional<NameClaim>>> ExternalIds::replaceable_claim(const Link& link) {
  constexpr std::chrono::minutes longest_write{1};
  constexpr Milliseconds longest_pause{640};
  for (Milliseconds pause{10}; pause <= longest_pause; pause *= 2) {
    CO_TRY_ASSIGN(const auto found, co_await claim_on(key_for_id(link.workspace, link.external_id)));
    if (!found || found->link == link.id) co_return found;
    const NameClaim& claim = *found;
    CO_TRY_ASSIGN(const auto stored, co_await link_of(claim.link));
    const std::optional<Link>& holder = stored;
    if (holder && has_id(holder, link.workspace, link.external_id)) co_return id_taken_by(*holder);
    if ((holder && holder->version > version_in(claim)) ||
        std::chrono::abs(clock_.now() - time_in(claim)) > longest_write)
      co_return claim;
    co_await pause_(pause);
  }
  co_return unavailable("Another call is giving a link the external id {}. Try again in a minute.",
                        quote(link.external_id));
}

Future<Result<std::optional<NameClaim>>> ExternalIds::claim_on(ClaimKey key) {
  std::vector<ClaimKey> keys{std::move(key)};
  CO_TRY_ASSIGN(ClaimOutcomes outcomes, co_await claims_.holders(std::move(keys), clock_.now()));
  co_return std::move(outcomes.front().holder);
}

Future<Result<std::optional<Link>>> ExternalIds::link_of(LinkId id) {
  std::vector<LinkId> ids{id};
  CO_TRY_ASSIGN(Links found, co_await links_.find_by_id(std::move(ids)));
  co_return std::move(found.front());
}

Future<Result<bool>> ExternalIds::settle(ClaimRequest request) {
  std::vector<ClaimRequest> requests{std::move(request)};
  CO_TRY_ASSIGN(const ClaimOutcomes outcomes, co_await claims_.claim(std::move(requests), clock_.now()));
  co_return outcomes.front().is_granted;
}

}  // namespace linnet
