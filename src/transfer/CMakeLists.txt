linnet_library(transfer
  PUBLIC linnet_base linnet_clicks linnet_links
  PRIVATE ICU::uc PkgConfig::re2)
