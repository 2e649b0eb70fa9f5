linnet_library(google
  PUBLIC linnet_safety
  PRIVATE linnet_http)
