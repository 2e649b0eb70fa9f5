#pragma once

#include <optional>
#include <string>

#include "accounts/accounts.hpp"
#include "base/async/thread_pool.hpp"
#include "http/request_head.hpp"
#include "http/response.hpp"

namespace linnet::api {

/// The paths that help others to get certificates for this service's domains. Any thread may call.
class TlsPages {
 public:
  /// `webroot` may be empty.
  TlsPages(const Accounts& accounts, std::string default_host, std::string webroot);

  /// Nothing for any other path.
  std::optional<Future<http::Response>> answer(const http::RequestHead& head);

 private:
  [[nodiscard]] http::Response tell_whether_ours(std::string_view query) const;

  const Accounts& accounts_;
  std::string default_host_;
  std::string webroot_;
  std::optional<ThreadPool> reader_;
};

}  // namespace linnet::api
