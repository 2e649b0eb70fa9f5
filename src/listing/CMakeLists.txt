linnet_library(listing
  PUBLIC linnet_base linnet_clicks linnet_links)
