#pragma once

#include "accounts/identity/authenticator.hpp"

namespace linnet {

/// How a YOURLS client says who it is. Each part is empty if it was not given.
struct SignedCall {
  /// A key's secret itself or, with a timestamp, a hash of both.
  std::string_view signature;
  /// In seconds since 1970.
  std::string_view timestamp;
  /// The name of the hash.
  std::string_view algorithm;
};

/// Whose the signature is. One with a timestamp does not name its key, so each key that signs is tried.
Credentials credentials_of(const SignedCall& call, const Directory& directory, std::string_view sealing_key,
                           Instant now);

}  // namespace linnet
