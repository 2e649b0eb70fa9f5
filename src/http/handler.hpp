#pragma once

// What the HTTP server needs from the application that it serves.

#include <functional>
#include <memory>
#include <span>

#include "base/async/future.hpp"
#include "http/request.hpp"
#include "http/response.hpp"

namespace linnet::http {

inline constexpr std::string_view bug_message = "The server met a bug. Its log has the details.";

/// The interface between the server and the application. Each HTTP thread has a handler of its own, which
/// only that thread calls, and which must not block.
class Handler {
 public:
  virtual ~Handler() = default;

  /// A hint of the paths that are about to be asked for, so that the handler can prefetch their data.
  virtual void expect(std::span<const std::string_view> /*paths*/) {}

  /// The fast path, for a request without a body: resets and fills `response`, or returns false to have
  /// `answer` called. The views in `head` are valid only during this call.
  virtual bool answer_now(const RequestHead& head, const Client& client, Response& response) = 0;

  /// The general path, for a request whose answer may have to wait or come from another thread.
  virtual Future<Response> answer(Request request) = 0;

  /// The response for a request that could not be read, or that met a bug.
  virtual Response refuse(int status, std::string_view message) = 0;
};

using HandlerFactory = std::function<std::unique_ptr<Handler>()>;

}  // namespace linnet::http
