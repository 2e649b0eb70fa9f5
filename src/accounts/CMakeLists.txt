linnet_library(accounts
  SOURCES accounts.cpp admin_key.cpp authenticator.cpp directory.cpp domains.cpp first_run.cpp
          jwt_verifier.cpp key_set.cpp keys.cpp oidc.cpp people.cpp
  PUBLIC absl::flat_hash_map linnet_base linnet_links
  PRIVATE OpenSSL::Crypto)
