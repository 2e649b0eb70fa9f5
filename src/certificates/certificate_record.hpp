#pragma once

#include <string>
#include <vector>

#include "http/tls/tls_context.hpp"

namespace linnet {

/// All that is stored of one host's certificate and of the orders for it. An account's record has only a key.
struct CertificateRecord {
  /// Reads the stored form. What is damaged or missing has its default.
  static CertificateRecord from_text(std::string_view text);
  [[nodiscard]] std::string text() const;

  /// In PEM form. Empty until the first is issued.
  std::string chain;
  /// The private key in PEM form, encrypted.
  std::string sealed_key;
  /// The URL of the authority that issued it.
  std::string directory;
  http::Validity validity;
  Instant renews_at = Instant::min();
  /// When to ask the authority again for the time of renewal.
  Instant asks_at = Instant::max();

  /// While this is ahead, some node is ordering.
  Instant ordering_until = Instant::min();
  /// The challenge of the order that is under way, and its answer.
  std::string token;
  std::string proof;

  /// Why the last attempt failed. Empty if it did not.
  std::string error;
  /// Orders in a row that failed.
  std::uint32_t failures = 0;
  /// Whether the host was not seen to point here when the last of them was made.
  bool has_failed_blind = false;
  /// The end of the back-off, which an owner may cut short.
  Instant retry_at = Instant::min();
  /// The end of a wait that the authority has asked for.
  Instant held_until = Instant::min();

  /// When the past week's orders began, and those of them that gave a certificate. Oldest first.
  std::vector<Instant> ordered;
  std::vector<Instant> issued;
  Instant first_issued_at = Instant::max();

  /// Leaves what is known of orders as it is.
  void take_certificate_of(const CertificateRecord& other);

  [[nodiscard]] bool has_certificate() const { return !chain.empty(); }
  [[nodiscard]] bool is_valid(Instant now) const { return has_certificate() && now < validity.expires_at; }
};

}  // namespace linnet
