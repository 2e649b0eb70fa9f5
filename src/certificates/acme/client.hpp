#pragma once

#include <functional>
#include <optional>

#include "base/json/json.hpp"
#include "certificates/acme/private_key.hpp"
#include "certificates/acme_options.hpp"
#include "certificates/schedule.hpp"
#include "http/client/client.hpp"

namespace linnet::acme {

/// Speaks ACME (RFC 8555) to one authority, with HTTP-01 challenges. Every call blocks. For one thread.
///
/// An error is `unavailable` if the authority could not be reached or is failing, `rate_limited` with its
/// `retry_after`, or else `forbidden`.
class Client {
 public:
  /// An order that the authority has taken.
  struct Order {
    std::string host;
    std::string url;
    Json fields;
  };
  struct Issued {
    std::string chain;
    std::string key;
  };
  struct Advice {
    RenewalWindow window;
    Seconds retry_after;
  };
  /// Has every node answer a token with a proof from now on.
  using Publish = std::function<Result<>(const std::string& token, const std::string& proof)>;

  /// A call ends soon after `is_stopping` returns true.
  Client(AcmeOptions options, std::string user_agent, std::function<bool()> is_stopping)
      : options_(std::move(options)),
        user_agent_(std::move(user_agent)),
        is_stopping_(std::move(is_stopping)) {}

  /// Each call below needs this to have succeeded.
  Result<> read_directory();
  [[nodiscard]] std::string terms_url() const;
  [[nodiscard]] bool gives_advice() const;
  /// The authority's time of day, as of the last `read_directory`, if it told.
  [[nodiscard]] std::optional<Instant> time_of_day() const { return time_of_day_; }

  /// When to renew a certificate (RFC 9773).
  Result<Advice> advice_for(const std::string& chain);

  /// Finds the key's account, or makes one. Says whether it is new. Orders need it.
  Result<bool> sign_in(PrivateKey key);
  /// `old_chain` is the certificate that it replaces, or empty.
  Result<Order> place(const std::string& host, const std::string& old_chain);
  /// Meets the order's challenge and fetches its certificate, within about two minutes.
  Result<Issued> fulfil(const Order& order, const Publish& publish);

 private:
  Result<http::Reply> send(const std::string& url, std::string body);
  /// A signed request, which is repeated while its nonce is refused. An empty payload only reads.
  Result<http::Reply> post(const std::string& url, const std::string& payload);
  [[nodiscard]] std::string signed_body(const std::string& url, const std::string& payload);
  /// Reads an object until its status is no longer `passing`.
  Result<Json> wait_while(const std::string& url, std::string_view passing, SteadyTime deadline);
  Result<> authorize(const std::string& url, const Publish& publish, SteadyTime deadline);

  AcmeOptions options_;
  std::string user_agent_;
  std::function<bool()> is_stopping_;
  Json directory_;
  std::optional<Instant> time_of_day_;
  /// Null until `sign_in`.
  std::unique_ptr<const PrivateKey> key_;
  /// Empty until the account is known.
  std::string account_url_;
  std::string nonce_;
};

}  // namespace linnet::acme
