linnet_library(cdn
  PUBLIC linnet_safety
  PRIVATE linnet_http)
