linnet_library(safety
  PUBLIC linnet_accounts linnet_base linnet_links
  PRIVATE PkgConfig::cares PkgConfig::psl
  EMBED checks/shorteners.txt ${BRAND_LIST})
target_compile_definitions(linnet_safety PRIVATE CARES_NO_DEPRECATED)
