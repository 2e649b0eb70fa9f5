#pragma once

#include <limits>

#include "base/async/departure.hpp"
#include "base/async/turns.hpp"
#include "base/observe/metrics.hpp"
#include "base/result.hpp"

namespace linnet {

/// Whose work it is.
struct Asker {
  std::uint64_t tenant = 0;
  /// Who is asking, within the tenant.
  std::uint64_t caller = 0;
  Departure departure;
};

/// Lets heavy work through a little at a time, so that no caller holds up their tenant's other callers, and
/// no tenant another. Work that had to wait is dropped if its client has left meanwhile. Any thread may call.
///
/// Work first gets a place, and then a turn. Places bound what one tenant holds, so work may wait for its
/// client while it has one. Turns bound what all hold together, so it must not wait for anybody while it has
/// one of those.
class FairQueue {
 public:
  struct Place {
    Turns::Turn of_caller;
    Turns::Turn of_tenant;
    bool has_waited = false;
  };
  struct Pass {
    Place place;
    Turns::Turn turn;
  };

  explicit FairQueue(Metrics& metrics)
      : abandoned_(metrics.counter("linnet_abandoned_calls_total",
                                   "Waiting calls that were dropped because their client had left.")) {}

  Future<Result<Place>> enter(Asker asker);
  Future<Result<Pass>> take_turn(Asker asker, Place place);
  /// Both at once.
  Future<Result<Pass>> wait(Asker asker);

 private:
  static constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

  Result<> drop_if_left(const Asker& asker, const Place& place);

  Meter& abandoned_;
  Turns callers_{any_number, 2};
  Turns tenants_{any_number, 4};
  Turns turns_{8, 2};
};

}  // namespace linnet
