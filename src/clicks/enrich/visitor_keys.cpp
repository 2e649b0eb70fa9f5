#include "clicks/enrich/visitor_keys.hpp"

#include "clicks/store/click_store.hpp"

namespace linnet {

Future<Result<>> VisitorKeys::renew(const Clock& clock) {
  entries_.erase(entries_.begin(), entries_.lower_bound(day_of(clock.cautious_now() - grace)));
  const Instant now = clock.now();
  for (Day day = day_of(now); day <= day_of(now) + std::chrono::days(1); ++day) {
    if (entry_for(day).is_agreed) continue;
    CO_TRY_ASSIGN(const SipKey agreed, co_await store_.agree_on_key(day, for_day(day)));
    entry_for(day) = {agreed, true};
  }
  co_return Done{};
}

}  // namespace linnet
