linnet_library(kafka
  SOURCES consumer.cpp handle.cpp producer.cpp
  PUBLIC linnet_base linnet_clicks
  PRIVATE PkgConfig::rdkafka)
