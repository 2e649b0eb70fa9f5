linnet_library(accounts
  PUBLIC absl::flat_hash_map linnet_base linnet_links
  PRIVATE OpenSSL::Crypto PkgConfig::cjose)
