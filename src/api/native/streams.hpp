#pragma once

#include <memory>
#include <optional>

#include "http/response.hpp"

namespace linnet::api {

template <class Stream>
Future<Result<http::BodyPiece>> next_piece(Executor* threads, std::shared_ptr<Stream> stream) {
  co_await MoveTo(*threads);
  co_return co_await stream->next();
}

/// A response of `first`, and then of what `stream->next()` gives. That runs on the executor that calls this,
/// and not on the HTTP thread that asks for it.
template <class Stream>
http::Response streamed_response(std::string_view content_type, http::BodyPiece first,
                                 std::shared_ptr<Stream> stream) {
  http::Response response(200, content_type, "");
  response.add_field("Cache-Control", "no-store");
  response.stream_from([threads = Executor::current(), waiting = std::optional(std::move(first)),
                        stream = std::move(stream)]() mutable {
    if (auto piece = std::exchange(waiting, std::nullopt))
      return ready<Result<http::BodyPiece>>(std::move(*piece));
    return next_piece(threads, stream);
  });
  return response;
}

}  // namespace linnet::api
