#pragma once

// How YOURLS' requests and replies are written.

#include "api/native/api_call.hpp"

namespace linnet::api::yourls {

/// Adds the fields of the request's form to its parameters, before those of its query.
Future<Result<>> read_form(ApiCall& call);

/// Gives the next members of an object, as JSON with commas between them.
using MemberSource = std::function<Future<Result<http::BodyPiece>>()>;

struct Reply {
  int status;
  /// An object.
  std::string json;
  /// All that the format "simple" tells.
  std::string simple;
  /// The members of "links", which comes first and may be too long to hold at once. It may be null.
  MemberSource links;
};

/// In the format that the call asks for.
Future<Result<http::Response>> render(Reply reply, const ApiCall& call);

}  // namespace linnet::api::yourls
