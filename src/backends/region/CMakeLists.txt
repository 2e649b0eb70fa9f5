linnet_library(region
  SOURCES far_store.cpp home_desk.cpp home_line.cpp
  PUBLIC linnet_clicks linnet_links
  PRIVATE linnet_http)
