#include "base/async/fair_queue.hpp"

#include <utility>

namespace linnet {

Future<Result<FairQueue::Place>> FairQueue::enter(Asker asker) {
  Place place;
  // One user may be in many tenants.
  const Future<Turns::Turn> own = callers_.take(asker.caller ^ asker.tenant << 32);
  place.has_waited = !own.await_ready();
  place.of_caller = co_await own;
  CO_TRY(drop_if_left(asker, place));

  const Future<Turns::Turn> shared = tenants_.take(asker.tenant);
  place.has_waited = place.has_waited || !shared.await_ready();
  place.of_tenant = co_await shared;
  CO_TRY(drop_if_left(asker, place));
  co_return std::move(place);
}

Future<Result<FairQueue::Pass>> FairQueue::take_turn(Asker asker, Place place) {
  const Future<Turns::Turn> turn = turns_.take(asker.tenant);
  Pass pass{std::move(place), nullptr};
  pass.place.has_waited = pass.place.has_waited || !turn.await_ready();
  pass.turn = co_await turn;
  CO_TRY(drop_if_left(asker, pass.place));
  co_return std::move(pass);
}

Future<Result<FairQueue::Pass>> FairQueue::wait(Asker asker) {
  CO_TRY_ASSIGN(Place place, co_await enter(asker));
  co_return co_await take_turn(std::move(asker), std::move(place));
}

/// A client that has only ended its output looks like one that has left, so work that need not wait is always
/// done.
Result<> FairQueue::drop_if_left(const Asker& asker, const Place& place) {
  if (!place.has_waited || !asker.departure.has_happened()) return Done{};
  abandoned_.add();
  // It is no failure of the server's, and must not count as one.
  return Error{ErrorCode::rate_limited,
               "The call had to wait, and its connection was closed meanwhile. Nothing was done.",
               std::chrono::seconds(1)};
}

}  // namespace linnet
