linnet_library(cdn
  SOURCES purges.cpp
  PUBLIC linnet_safety
  PRIVATE linnet_http)
