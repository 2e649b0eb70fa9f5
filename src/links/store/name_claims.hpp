#pragma once

#include "base/async/future.hpp"
#include "links/model/name_claim.hpp"

namespace linnet {

/// Claims names for links. A create claims its stem and its idempotency key by itself. Any thread may call.
/// An outage is `unavailable`.
class NameClaims {
 public:
  virtual ~NameClaims() = default;

  /// Says who holds each name, in order.
  virtual Future<Result<ClaimOutcomes>> holders(std::vector<ClaimKey> keys, Instant now) = 0;
  /// Settles each request, in order and durably. The requests for one name are settled together.
  virtual Future<Result<ClaimOutcomes>> claim(std::vector<ClaimRequest> requests, Instant now) = 0;
};

}  // namespace linnet
