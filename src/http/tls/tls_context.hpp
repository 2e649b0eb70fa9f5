#pragma once

// The server's TLS configuration, on OpenSSL.

#include <openssl/types.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/system/clock.hpp"

namespace linnet::http {

/// When a certificate is valid.
struct Validity {
  Instant starts_at = Instant::min();
  Instant expires_at = Instant::min();

  [[nodiscard]] Milliseconds lifetime() const { return expires_at - starts_at; }
  [[nodiscard]] std::int64_t percent_left(Instant now) const {
    return now >= expires_at ? 0 : 100 * (expires_at - now) / std::max(lifetime(), expires_at - now);
  }
};

/// A certificate with its chain and its key.
class Certificate {
 public:
  /// Both files are PEM, and may be the same file.
  static Result<Certificate> load(const std::string& chain_file, const std::string& key_file);

  /// A text in PEM form, and what messages call it.
  struct Pem {
    std::string name;
    std::string text;
  };
  static Result<Certificate> parse(const Pem& chain, const Pem& key);

  /// The certificate's DNS names, in lower case. A name may start with "*.".
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] Validity validity() const;
  [[nodiscard]] Instant expires_at() const { return validity().expires_at; }
  bool give_to(SSL* session) const;
  bool give_to(SSL_CTX* context) const;

 private:
  struct Parts;
  explicit Certificate(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

/// The certificates that the server got by itself. They come and go while it runs. Any thread may call.
class IssuedCertificates {
 public:
  virtual ~IssuedCertificates() = default;

  /// The host is in lower case. An empty one asks for the default certificate.
  [[nodiscard]] virtual std::optional<Certificate> certificate_for(const std::string& host) const = 0;
  /// Of each one that somebody relies on.
  [[nodiscard]] virtual std::vector<Validity> validities() const = 0;
};

/// What a handshake is made with: the protocols, and a certificate for each name. Any thread may use it.
class TlsContext {
 public:
  /// The first certificate is the default, for a host that no certificate names. `issued` may be null.
  explicit TlsContext(std::vector<Certificate> certificates,
                      std::shared_ptr<const IssuedCertificates> issued = nullptr);
  TlsContext(TlsContext&&) = delete;
  ~TlsContext();

  /// Returns a session that the caller owns, or null if there is no memory. This context must live until the
  /// session's handshake has ended.
  [[nodiscard]] SSL* new_session() const;

  /// Of the certificates in use, the issued ones too.
  [[nodiscard]] std::vector<Validity> validities() const;
  /// The one among those from files that names a host, which is in lower case, or that has a wildcard for it.
  [[nodiscard]] std::optional<Certificate> file_for(const std::string& host) const;

 private:
  [[nodiscard]] std::optional<Certificate> certificate_for(std::string_view host) const;

  std::shared_ptr<const IssuedCertificates> issued_;
  std::vector<Certificate> certificates_;
  std::map<std::string, const Certificate*> by_name_;
  SSL_CTX* context_;
};

}  // namespace linnet::http
