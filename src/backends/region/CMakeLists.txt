linnet_library(region
  PUBLIC linnet_clicks linnet_links
  PRIVATE linnet_http)
