linnet_library(resolve
  PUBLIC absl::flat_hash_map linnet_base linnet_links)
