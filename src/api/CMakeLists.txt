linnet_library(api WITHOUT_STORES
  PUBLIC linnet_http linnet_usecases
  PRIVATE linnet_web_app PkgConfig::qrencode PNG::PNG
  EMBED visitor/advisory.html visitor/button_form.html visitor/challenge_field.html
    visitor/icon.svg visitor/join_form.html visitor/notice.html visitor/password_form.html
    visitor/report_form.html)
