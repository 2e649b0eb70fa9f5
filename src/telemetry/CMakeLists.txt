linnet_library(telemetry
  PUBLIC linnet_accounts linnet_base linnet_clicks linnet_http)
