#pragma once

#include "accounts/accounts.hpp"
#include "base/async/future.hpp"
#include "clicks/capture/live_feed.hpp"
#include "usecases/call_context.hpp"
#include "usecases/clicks/read_stats.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// One caller's place in the live feed.
struct ClickWatch {
  CallContext call;
  StatsSubject subject;
  std::shared_ptr<LiveFeed::Listener> listener;
  SteadyTime scope_found_at;
};

struct WatchedClicks {
  ClickNews news;
  /// The links of those clicks.
  LinksWithIds links;
};

/// Shows a caller their links' clicks as they happen.
class WatchClicks {
 public:
  WatchClicks(LiveFeed& feed, ReadStats& stats, FindLinks& links, const Accounts& accounts)
      : feed_(feed), stats_(stats), links_(links), accounts_(accounts) {}

  Future<Result<ClickWatch>> start(const CallContext& call, StatsSubject subject);
  /// Waits for clicks, or for a few seconds to pass. The watch must outlive the answer.
  Future<Result<WatchedClicks>> next(ClickWatch& watch);

 private:
  LiveFeed& feed_;
  ReadStats& stats_;
  FindLinks& links_;
  const Accounts& accounts_;
};

}  // namespace linnet
