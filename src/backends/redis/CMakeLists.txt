linnet_library(redis
  SOURCES address.cpp client.cpp entries.cpp redis_cache.cpp server.cpp stream.cpp
  PUBLIC linnet_base linnet_links
  PRIVATE OpenSSL::SSL PkgConfig::hiredis)
