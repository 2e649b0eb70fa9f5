linnet_library(kafka
  PUBLIC linnet_base linnet_clicks
  PRIVATE PkgConfig::rdkafka)
