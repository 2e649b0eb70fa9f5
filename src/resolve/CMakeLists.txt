linnet_library(resolve
  SOURCES bloom_filter.cpp code_filter.cpp epochs.cpp feed_follower.cpp link_cache.cpp link_tiers.cpp
    redirect_policy.cpp
          replica_lag.cpp resolver.cpp spellings.cpp
  PUBLIC absl::flat_hash_map linnet_base linnet_links)
