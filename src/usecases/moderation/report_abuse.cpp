#include "usecases/moderation/report_abuse.hpp"

#include "accounts/rules/tokens.hpp"
#include "safety/store/moderation_store.hpp"
#include "usecases/links/short_urls.hpp"

namespace linnet {

Result<std::string> check_reason(std::string_view text) { return check_name("The reason", text, 1000); }

Future<Result<>> ReportAbuse::file(const CallContext& call, std::string short_url, std::string text) {
  CO_TRY_ASSIGN(std::string reason, check_reason(text));
  if (reason.empty()) co_return invalid("Say what is wrong with the link.");
  // The report counts before the look-up, which would otherwise be a way to scan for codes.
  if (const Grant grant = limiter_.take_here(LimitName::reports, call.client, call.now); grant.granted == 0)
    co_return limiter_.refusal(LimitName::reports, grant.time_left);
  CO_TRY_ASSIGN(const Link link, co_await link_at(links_, call, std::move(short_url)));
  if (link.lifecycle.is_deleted || link.lifecycle.state == LinkState::banned) co_return Done{};
  AbuseReport report{0, link.id, call.now, "visitor", std::move(reason), "", link.destinations()};
  co_return co_await store_.add_report(std::move(report));
}

}  // namespace linnet
