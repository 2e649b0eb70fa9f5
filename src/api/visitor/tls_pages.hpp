#pragma once

#include <optional>
#include <string>

#include "accounts/accounts.hpp"
#include "base/async/thread_pool.hpp"
#include "certificates/certificate_book.hpp"
#include "certificates/host_probe.hpp"
#include "http/response.hpp"

namespace linnet::api {

/// The paths that help this server, or another program, to get certificates for its domains. Any thread may
/// call.
class TlsPages {
 public:
  /// `webroot` may be empty.
  TlsPages(const Accounts& accounts, CertificateBook& book, const HostProbe& probe, std::string webroot);

  /// Nothing for any other path.
  std::optional<Future<http::Response>> answer(const http::Request& request);

 private:
  Future<http::Response> answer_challenge(std::string host, std::string token);
  [[nodiscard]] http::Response tell_whether_ours(std::string_view query) const;

  const Accounts& accounts_;
  CertificateBook& book_;
  const HostProbe& probe_;
  std::string webroot_;
  std::optional<ThreadPool> reader_;
};

}  // namespace linnet::api
