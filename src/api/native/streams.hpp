#pragma once

#include <memory>
#include <optional>

#include "http/response.hpp"

namespace linnet::api {

/// A response of `first`, and then of what `stream->next()` gives.
template <class Stream>
http::Response streamed_response(std::string_view content_type, http::BodyPiece first,
                                 std::shared_ptr<Stream> stream) {
  http::Response response(200, content_type, "");
  response.stream_from([waiting = std::optional(std::move(first)), stream = std::move(stream)]() mutable {
    if (auto piece = std::exchange(waiting, std::nullopt))
      return ready<Result<http::BodyPiece>>(std::move(*piece));
    return stream->next();
  });
  return response;
}

}  // namespace linnet::api
