#pragma once

#include "accounts/accounts.hpp"
#include "api/native/api_call.hpp"
#include "safety/jobs/bans.hpp"
#include "safety/limits/challenge.hpp"
#include "safety/limits/limiter.hpp"

namespace linnet::api {

/// The link, in any workspace, that a short URL names. Whoever has the URL could learn as much by following
/// it.
Future<Result<Link>> link_at(LinkStore& store, const ApiCall& call, std::string short_url);

/// One line, of a bounded length.
Result<std::string> check_reason(std::string_view text);

void add_report_routes(Routes& routes, ModerationStore& store, LinkStore& link_store, LinkService& links,
                       Limiter& limiter);
void add_rule_routes(Routes& routes, Accounts& accounts, LinkStore& link_store, LinkService& links,
                     Bans& bans);
void add_challenge_routes(Routes& routes, const Challenges& challenges);

}  // namespace linnet::api
