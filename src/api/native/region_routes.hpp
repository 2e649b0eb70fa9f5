#pragma once

#include "api/native/api_call.hpp"

namespace linnet::api {

/// Where nodes of other regions have their writes made. It is no part of the public API.
struct RegionRpc {
  std::string_view path;
  std::size_t max_body_bytes;
  /// Every node works it out from the store.
  std::string key;
  std::function<Future<Result<std::string>>(std::string body)> answer;
};

void add_region_routes(Routes& routes, RegionRpc rpc);

}  // namespace linnet::api
