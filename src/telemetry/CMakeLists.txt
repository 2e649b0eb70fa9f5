linnet_library(telemetry
  SOURCES access_log.cpp ids.cpp otlp.cpp telemetry.cpp top_links.cpp trace_exporter.cpp
  PUBLIC linnet_accounts linnet_base linnet_clicks linnet_http)
