linnet_library(redis
  PUBLIC linnet_base linnet_links
  PRIVATE OpenSSL::SSL PkgConfig::hiredis)
