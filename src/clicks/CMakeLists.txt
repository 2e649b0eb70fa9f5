linnet_library(clicks
  SOURCES bots.cpp click_batch.cpp click_pipeline.cpp
  PUBLIC absl::flat_hash_map linnet_base linnet_links
  PRIVATE PkgConfig::zstd)
