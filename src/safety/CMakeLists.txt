linnet_library(safety
  SOURCES dns.cpp
  PUBLIC linnet_base
  PRIVATE PkgConfig::cares)
target_compile_definitions(linnet_safety PRIVATE CARES_NO_DEPRECATED)
