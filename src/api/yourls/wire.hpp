#pragma once

// How YOURLS' requests and replies are written.

#include "api/native/api_call.hpp"

namespace linnet::api::yourls {

/// Adds the fields of the request's form to its parameters, before those of its query.
Future<Result<>> read_form(ApiCall& call);

struct Reply {
  int status;
  /// An object.
  std::string json;
  /// All that the format "simple" tells.
  std::string simple;
};

/// In the format that the call asks for.
http::Response render(const Reply& reply, const ApiCall& call);

}  // namespace linnet::api::yourls
