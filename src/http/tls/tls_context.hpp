#pragma once

// The server's TLS configuration, on OpenSSL.

#include <openssl/types.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/system/clock.hpp"

namespace linnet::http {

/// A certificate with its chain and its key.
class Certificate {
 public:
  /// Both files are PEM, and may be the same file.
  static Result<Certificate> load(const std::string& chain_file, const std::string& key_file);

  /// The certificate's DNS names, in lower case. A name may start with "*.".
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] Instant expires_at() const;
  bool give_to(SSL* session) const;
  bool give_to(SSL_CTX* context) const;

 private:
  struct Parts;
  explicit Certificate(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

/// What a handshake is made with: the protocols, and a certificate for each name. Any thread may use it.
class TlsContext {
 public:
  /// There must be at least one certificate. The first is the default, for a host that no certificate names.
  explicit TlsContext(std::vector<Certificate> certificates);
  TlsContext(TlsContext&&) = delete;
  ~TlsContext();

  /// Returns a session that the caller owns, or null if there is no memory. This context must live until the
  /// session's handshake has ended.
  [[nodiscard]] SSL* new_session() const;

  /// The earliest expiry among the certificates in use.
  [[nodiscard]] Instant first_expiry() const;

 private:
  [[nodiscard]] const Certificate& certificate_for(std::string_view host) const;

  std::vector<Certificate> certificates_;
  std::map<std::string, const Certificate*> by_name_;
  SSL_CTX* context_;
};

}  // namespace linnet::http
