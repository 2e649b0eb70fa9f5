#pragma once

#include <functional>
#include <memory>
#include <span>

#include "base/async/future.hpp"
#include "http/request.hpp"
#include "http/response.hpp"

namespace linnet::http {

inline constexpr std::string_view bug_message = "The server met a bug. Its log has the details.";

/// Answers one HTTP thread's requests. Only that thread calls it, and it must not block.
class Handler {
 public:
  virtual ~Handler() = default;

  /// Tells of paths that are likely to be asked for next, so that their waits for memory can overlap.
  virtual void expect(std::span<const std::string_view> /*paths*/) {}

  /// The quick way, for a request without a body: resets and fills `response`, or returns false to have
  /// `answer` called. The head's views end with this call.
  virtual bool answer_now(const RequestHead& head, const Client& client, Response& response) = 0;

  virtual Future<Response> answer(Request request) = 0;

  /// The response for a request that could not be read, or that met a bug.
  virtual Response refuse(int status, std::string_view message) = 0;
};

using HandlerFactory = std::function<std::unique_ptr<Handler>()>;

}  // namespace linnet::http
