#include "usecases/clicks/missed_visits.hpp"

#include <algorithm>

#include "clicks/store/click_store.hpp"

namespace linnet {

std::vector<const Domain*> MissedVisits::domains(const CallContext& call) {
  std::vector<const Domain*> all = call.domains();
  std::erase_if(all, [&](const Domain* domain) { return domain->host.empty() && !call.caller.is_admin; });
  return all;
}

Future<Result<MissedCodes>> MissedVisits::list(const CallContext& call, DomainId domain, Period period,
                                               std::size_t limit) {
  CO_TRY(call.require(Right::read));
  if (std::ranges::count(domains(call), domain, &Domain::domain_id) == 0)
    co_return forbidden(
        "Only an admin can see the default domain's missed codes, since all workspaces share it.");
  co_return co_await clicks_.missed_codes(domain, period, limit);
}

Future<Result<>> MissedVisits::erase(const CallContext& call) {
  CO_TRY(call.require(Right::manage));
  const std::vector<const Domain*> all = domains(call);
  for (const Domain* const domain : all) CO_TRY(co_await clicks_.forget_misses(domain->domain_id()));
  co_return Done{};
}

}  // namespace linnet
