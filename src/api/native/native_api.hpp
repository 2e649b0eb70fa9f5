#pragma once

#include "accounts/admin_key.hpp"
#include "api/base_url.hpp"
#include "api/native/api_call.hpp"
#include "base/thread_pool.hpp"

namespace linnet::api {

/// Routes and authenticates the API's requests. Their work is done on threads of its own, so that no call,
/// however large, holds up a redirect. Any thread may call.
class NativeApi {
 public:
  NativeApi(Routes routes, AdminKey admin_key, const BaseUrl& base_url, std::size_t threads);

  Future<http::Response> answer(http::Request request);

 private:
  [[nodiscard]] Result<Caller> authenticate(const http::RequestHead& head) const;

  Routes routes_;
  AdminKey admin_key_;
  const BaseUrl& base_url_;
  ThreadPool threads_;
};

}  // namespace linnet::api
