linnet_library(api
  SOURCES base_url.cpp responses.cpp site.cpp app/app_files.cpp
          native/api_call.cpp native/audit_json.cpp native/click_json.cpp native/click_routes.cpp
          native/cookies.cpp native/create_routes.cpp native/link_fields.cpp native/link_json.cpp native/link_routes.cpp
          native/export_routes.cpp native/import_parameters.cpp native/import_routes.cpp
          native/live_routes.cpp native/native_api.cpp native/qr_routes.cpp native/region_routes.cpp
          native/server_routes.cpp native/stats_parameters.cpp native/stats_routes.cpp native/webhook_parts.cpp
          native/accounts/account_calls.cpp native/accounts/audit_routes.cpp native/accounts/domain_routes.cpp
          native/accounts/erasure_routes.cpp native/accounts/invitation_routes.cpp native/accounts/key_routes.cpp
          native/accounts/user_routes.cpp native/accounts/webhook_routes.cpp native/accounts/workspace_routes.cpp
          native/accounts/oidc_routes.cpp native/accounts/session_routes.cpp native/accounts/sign_in.cpp
          native/accounts/domain_changes.cpp
          native/moderation/report_routes.cpp native/moderation/rule_routes.cpp pages/visitor_guard.cpp
          pages/link_notices.cpp pages/notice.cpp pages/service_pages.cpp pages/targeting.cpp pages/tls_pages.cpp
          pages/visitor_routes.cpp foreign/page_finder.cpp foreign/survey.cpp
          shlink/domain_calls.cpp shlink/exchange.cpp shlink/link_calls.cpp shlink/rule_calls.cpp
          shlink/shlink_routes.cpp shlink/tag_calls.cpp shlink/visit_calls.cpp
          yourls/signatures.cpp yourls/wire.cpp yourls/yourls_routes.cpp
  PUBLIC linnet_accounts linnet_base linnet_clicks linnet_http linnet_links linnet_resolve linnet_safety
         linnet_transfer linnet_webhooks
  PRIVATE linnet_web_app OpenSSL::Crypto PkgConfig::qrencode PNG::PNG
  EMBED pages/advisory.html pages/button_form.html pages/challenge_field.html
    pages/icon.svg pages/join_form.html pages/notice.html pages/password_form.html
    pages/report_form.html)
