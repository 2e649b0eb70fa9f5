#pragma once

#include "api/native/api_call.hpp"
#include "base/observe/metrics.hpp"

namespace linnet::api {

/// What the routes say of the server. All of it must outlive them.
struct ServerFacts {
  std::string_view version;
  const Metrics& metrics;
  const Challenges& challenges;
};

/// Every call of the native API, and of the other shorteners' APIs.
Routes make_routes(const ServerFacts& facts);

// Each is in the file of its name.
void add_create_routes(Routes& routes);
void add_link_routes(Routes& routes);
void add_bulk_edit_routes(Routes& routes);
void add_qr_routes(Routes& routes);
void add_import_routes(Routes& routes);
void add_export_routes(Routes& routes);
void add_stats_routes(Routes& routes);
void add_click_routes(Routes& routes);
void add_live_routes(Routes& routes);
void add_share_routes(Routes& routes);
void add_key_routes(Routes& routes);
void add_session_routes(Routes& routes);
void add_oidc_routes(Routes& routes);
void add_factor_routes(Routes& routes);
void add_mailed_link_routes(Routes& routes);
void add_join_routes(Routes& routes);
void add_join_page_routes(Routes& routes);
void add_user_routes(Routes& routes);
void add_invitation_routes(Routes& routes);
void add_workspace_routes(Routes& routes);
void add_erasure_routes(Routes& routes);
void add_domain_routes(Routes& routes);
void add_check_routes(Routes& routes);
void add_webhook_routes(Routes& routes);
void add_audit_routes(Routes& routes);
void add_report_routes(Routes& routes);
void add_rule_routes(Routes& routes);
void add_shlink_routes(Routes& routes);
void add_yourls_routes(Routes& routes);
/// Lists the calls that were added before it.
void add_server_routes(Routes& routes, const ServerFacts& facts);

}  // namespace linnet::api
