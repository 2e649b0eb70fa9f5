#pragma once

// The calls about accounts. The arguments must outlive the routes.

#include "accounts/accounts.hpp"
#include "accounts/identity/first_run.hpp"
#include "accounts/identity/oidc.hpp"
#include "api/native/api_call.hpp"
#include "base/crypto/passwords.hpp"
#include "clicks/stats/stats_service.hpp"
#include "links/link_service.hpp"
#include "safety/checks/dns.hpp"
#include "webhooks/store/delivery_queue.hpp"

namespace linnet::api {

void add_key_routes(Routes& routes, Accounts& accounts, const std::string& sealing_key);
/// Users, and the caller's own account.
void add_user_routes(Routes& routes, Accounts& accounts, Passwords& passwords);
struct SignInParts {
  Accounts& accounts;
  Passwords& passwords;
  const FirstRun& first_run;
  OidcClient& oidc;
  bool allows_anonymous;
  std::string_view version;
};
/// Every way in and out, and what a visitor needs to know to choose one.
void add_session_routes(Routes& routes, const SignInParts& parts);
void add_oidc_routes(Routes& routes, Accounts& accounts, OidcClient& oidc);
void add_invitation_routes(Routes& routes, Accounts& accounts, Passwords& passwords);
void add_workspace_routes(Routes& routes, Accounts& accounts);
void add_erasure_routes(Routes& routes, Accounts& accounts, LinkService& links, ClickStore& clicks);
void add_domain_routes(Routes& routes, Accounts& accounts, LinkService& links, ClickStore& clicks, Dns& dns);
void add_webhook_routes(Routes& routes, Accounts& accounts, DeliveryQueue& queue, bool allows_private);
void add_audit_routes(Routes& routes, LinkService& links, LinkStore& store, StatsService& stats);

}  // namespace linnet::api
