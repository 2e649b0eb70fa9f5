#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

struct _cjose_jwk_int;  // NOLINT(bugprone-reserved-identifier): cjose's name for a key.

namespace linnet {

/// The public keys in a JSON Web Key Set (RFC 7517) that verify RS256 or ES256 signatures. Any thread may use
/// it.
class KeySet {
 public:
  /// Passes over keys of other kinds, and RSA keys under 2048 bits.
  static Result<KeySet> parse(std::string_view json);

  /// Whether a JWT is signed by one of the keys for `algorithm`, which is the one that its header names.
  /// Unless `key_id` is empty, the key must have that id.
  [[nodiscard]] bool verifies(std::string_view token, std::string_view algorithm,
                              std::string_view key_id) const;

 private:
  struct Key {
    std::string id;
    std::string_view algorithm;
    std::shared_ptr<_cjose_jwk_int> value;
  };

  std::vector<Key> keys_;
};

}  // namespace linnet
