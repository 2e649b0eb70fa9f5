linnet_library(http
  PUBLIC linnet_base
  PRIVATE CURL::libcurl OpenSSL::SSL PkgConfig::nghttp2 PkgConfig::uring)
