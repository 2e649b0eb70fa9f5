#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

struct evp_pkey_st;

namespace linnet {

/// The public keys of a JWKS (RFC 7517) that can sign with RS256 or ES256. Any thread may use it.
class KeySet {
 public:
  /// Passes over keys of other kinds, and RSA keys under 2048 bits.
  static Result<KeySet> parse(std::string_view json);

  /// By a key of the algorithm's own kind, and with this id unless that is empty.
  [[nodiscard]] bool verifies(std::string_view algorithm, std::string_view key_id, std::string_view text,
                              std::string_view signature) const;

 private:
  struct Key {
    std::string id;
    std::string_view algorithm;
    std::shared_ptr<evp_pkey_st> value;
  };

  std::vector<Key> keys_;
};

}  // namespace linnet
