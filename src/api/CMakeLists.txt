linnet_library(api
  PUBLIC linnet_accounts linnet_base linnet_clicks linnet_http linnet_links linnet_resolve linnet_safety
         linnet_transfer linnet_webhooks
  PRIVATE linnet_web_app OpenSSL::Crypto PkgConfig::qrencode PNG::PNG
  EMBED visitor/advisory.html visitor/button_form.html visitor/challenge_field.html
    visitor/icon.svg visitor/join_form.html visitor/notice.html visitor/password_form.html
    visitor/report_form.html)
