#pragma once

#include <vector>

#include "base/crypto/crypto.hpp"
#include "clicks/stats/stats.hpp"
#include "clicks/store/outbox.hpp"
#include "links/model/page.hpp"

namespace linnet {

/// Where clicks are counted. Any thread may call. An outage is `unavailable`.
class ClickStore {
 public:
  virtual ~ClickStore() = default;

  /// Counts each batch once, however often it is given. Answers with the clicks that were new.
  virtual Future<Result<std::uint64_t>> fold(Shipment shipment) = 0;

  /// Takes one short step of upkeep: it coarsens or drops what `retention` no longer keeps, destroys past
  /// days' keys, or packs. True if there may be more to do.
  virtual Future<Result<bool>> tidy(Retention retention, Instant now) = 0;

  /// Takes links' clicks out of every figure, with those up to `now` that have yet to be folded.
  virtual Future<Result<>> erase(std::vector<LinkId> links, Instant now) = 0;

  /// The key of a day's Visitor hashes: the first that anybody proposed.
  virtual Future<Result<SipKey>> agree_on_key(Day day, SipKey proposal) = 0;

  /// For a store whose `totals` lag its other figures: brings them up to date.
  virtual Future<Result<>> refresh_totals() { return ready(Result<>()); }

  /// Of all time, whatever the retention. Answers each link in order.
  virtual Future<Result<std::vector<ClickTotals>>> totals(std::vector<LinkId> links) = 0;

  /// This, `top` and `raw_clicks` fail as `not_answerable` where the stored rows cannot be held against the
  /// filter.
  virtual Future<Result<Stats>> stats(StatsQuery query) = 0;

  /// By people's clicks: most first, and of equals the older link.
  virtual Future<Result<std::vector<Share<LinkId>>>> top(Scope scope, Period period, std::size_t limit,
                                                         ClickFilter filter) = 0;

  virtual Future<Result<CommonValues>> common_values(CommonValuesQuery query) = 0;

  /// Newest first.
  virtual Future<Result<Page<DecodedClick>>> raw_clicks(RawQuery query) = 0;

  /// For every UTC day that the period touches.
  virtual Future<Result<MissedCodes>> missed_codes(DomainId domain, Period period, std::size_t limit) = 0;
  virtual Future<Result<>> forget_misses(DomainId domain) = 0;
};

}  // namespace linnet
