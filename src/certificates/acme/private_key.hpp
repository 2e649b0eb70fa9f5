#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>

#include "base/result.hpp"

namespace linnet::acme {

/// An ECDSA key on P-256, for an account or for a certificate. Its functions throw if OpenSSL fails.
class PrivateKey {
 public:
  static PrivateKey generate();
  static Result<PrivateKey> from_pem(const std::string& pem);

  [[nodiscard]] std::string pem() const;
  /// The public key as a JWK, in the form whose hash is its thumbprint (RFC 7638).
  [[nodiscard]] std::string jwk() const;
  /// An ES256 signature (RFC 7518), as bytes.
  [[nodiscard]] std::string sign(std::string_view text) const;
  /// A request for a certificate for one host, in DER form.
  [[nodiscard]] std::string request_for(const std::string& host) const;

 private:
  explicit PrivateKey(EVP_PKEY* key);

  std::shared_ptr<EVP_PKEY> key_;
};

/// What an authority knows a chain's first certificate by (RFC 9773). Empty if it cannot be made.
std::string renewal_id(const std::string& chain);

}  // namespace linnet::acme
