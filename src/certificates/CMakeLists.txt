linnet_library(certificates
  PUBLIC linnet_accounts linnet_base linnet_http linnet_links linnet_safety
  PRIVATE absl::time OpenSSL::Crypto)
