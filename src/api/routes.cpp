#include "api/routes.hpp"

namespace linnet::api {

Routes make_routes(const ServerFacts& facts) {
  Routes routes;
  add_create_routes(routes);
  add_link_routes(routes);
  add_bulk_edit_routes(routes);
  add_qr_routes(routes);
  add_import_routes(routes);
  add_export_routes(routes);
  add_stats_routes(routes);
  add_click_routes(routes);
  add_live_routes(routes);
  add_share_routes(routes);
  add_key_routes(routes);
  add_session_routes(routes);
  add_oidc_routes(routes);
  add_factor_routes(routes);
  add_mailed_link_routes(routes);
  add_join_routes(routes);
  add_join_page_routes(routes);
  add_user_routes(routes);
  add_invitation_routes(routes);
  add_workspace_routes(routes);
  add_erasure_routes(routes);
  add_domain_routes(routes);
  add_check_routes(routes);
  add_webhook_routes(routes);
  add_audit_routes(routes);
  add_report_routes(routes);
  add_rule_routes(routes);
  add_server_routes(routes, facts);
  // These come afterwards, so that the server lists only its own calls.
  add_shlink_routes(routes);
  add_yourls_routes(routes);
  return routes;
}

}  // namespace linnet::api
