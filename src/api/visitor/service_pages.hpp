#pragma once

#include <atomic>
#include <optional>
#include <string_view>

#include "base/observe/metrics.hpp"
#include "http/request_head.hpp"
#include "http/response.hpp"

namespace linnet::api {

/// The paths that need no key and no store: the root, the health checks, robots.txt and the icon.
/// Any thread may call.
class ServicePages {
 public:
  /// Nothing for any other path.
  [[nodiscard]] std::optional<http::Response> answer(std::string_view path,
                                                     const http::RequestHead& head) const;

  /// From now on /readyz fails, so that a load balancer sends no more.
  void start_draining() { is_draining_ = true; }

 private:
  std::atomic<bool> is_draining_ = false;
};

http::Response metrics_response(const Metrics& metrics);

}  // namespace linnet::api
