linnet_library(google
  SOURCES safe_browsing.cpp web_risk.cpp
  PUBLIC linnet_safety
  PRIVATE linnet_http)
