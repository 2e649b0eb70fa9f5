#include "usecases/clicks/watch_clicks.hpp"

namespace linnet {

Future<Result<ClickWatch>> WatchClicks::start(const CallContext& call, StatsSubject subject) {
  CO_TRY_ASSIGN(Scope scope, co_await stats_.scope_of(call, subject));
  CO_TRY_ASSIGN(auto listener, feed_.listen(std::move(scope), subject.filter));
  co_return ClickWatch{call, std::move(subject), std::move(listener), std::chrono::steady_clock::now()};
}

Future<Result<WatchedClicks>> WatchClicks::next(ClickWatch& watch) {
  // Links gain and lose tags.
  if (const SteadyTime now = std::chrono::steady_clock::now(); now - watch.scope_found_at > Seconds(5)) {
    watch.scope_found_at = now;
    CO_TRY_ASSIGN(Scope scope, co_await stats_.scope_of(watch.call, watch.subject));
    watch.listener->change_scope(std::move(scope));
  }
  WatchedClicks watched;
  watched.news = co_await watch.listener->next();
  std::vector<LinkId> ids;
  ids.reserve(watched.news.clicks.size());
  for (const DecodedClick& click : watched.news.clicks) ids.push_back(click.link.id);
  CO_TRY_ASSIGN(watched.links, co_await links_.mentioned(watch.call.caller.workspace, std::move(ids)));
  // The clicks may be on a domain that is newer than the watch.
  watch.call.directory = accounts_.directory();
  co_return watched;
}

}  // namespace linnet
