// The one way by which a name is claimed, in any database. links/model/name_claim.hpp says what a claim is.
#pragma once

#include <map>
#include <span>

#include "backends/sql/connection.hpp"
#include "links/model/creation.hpp"
#include "links/model/name_claim.hpp"

namespace linnet::sql {

/// For each name: its claim, or nothing if it has none.
using ClaimMap = std::map<ClaimKey, std::optional<NameClaim>>;

inline constexpr std::string_view claim_key_columns = "kind, scope, name, item";
inline constexpr std::string_view claim_columns =
    "workspace_id, creator_id, link_id, lapses_at, fingerprint, answer";
ClaimKey read_claim_key(Query& row);
NameClaim read_claim(Query& row);
/// For the column `lapses_at`.
inline std::optional<Instant> lapse_of(const NameClaim& claim) {
  return claim.lapses_at == NameClaim::for_ever ? std::nullopt : std::optional(claim.lapses_at);
}

/// The table `claims`, as one transaction sees it. Each read sees the writes before it.
class ClaimTable {
 public:
  virtual ~ClaimTable() = default;

  /// Call for every name before the first read, so that a database across a network is asked once.
  virtual void ask_for(const ClaimKey& /*key*/) {}
  /// Even one that has lapsed.
  virtual std::optional<NameClaim> find(const ClaimKey& key) = 0;
  /// The link that has a claim's `link_key`.
  virtual std::optional<NameClaim> link_named(const LinkKey& key) = 0;
  /// In place of any that is there. With no claim, it removes that.
  virtual void put(const ClaimKey& key, const std::optional<NameClaim>& claim) = 0;
  /// Call last. If claims that lapse were put, it drops up to twice as many that have lapsed.
  virtual void flush(Instant now) = 0;
};

/// Says how a request stands, and changes nothing: it is granted if the name is held as it expects.
ClaimOutcome judge(ClaimTable& claims, const ClaimRequest& request, Instant now);
/// NameClaims::claim. The table has been asked for every key. A failure changes nothing.
Result<ClaimOutcomes> settle_claims(ClaimTable& claims, std::span<const ClaimRequest> requests, Instant now);

/// Looks at the claim of one item under its batch's idempotency key.
ClaimRequest request_for(const CreateBatch& batch, const CreateItem& item);
/// A claim that keeps a create's answer, for as long as an idempotency key lasts.
NameClaim answer_claim(const Created& created, std::string fingerprint, Instant now);
/// Throws Failure if the claim is damaged.
Created answer_in(const NameClaim& claim);

}  // namespace linnet::sql
