#pragma once

#include <fmt/core.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace linnet {

/// Why something was not done. `unavailable` is an outage, `internal` a bug, and the rest are bad input.
/// Regions exchange the numbers, so a new one goes at the end.
enum class ErrorCode : std::uint8_t {
  invalid_url,
  invalid_alias,
  invalid_request,
  unauthorized,
  forbidden,
  reserved_alias,
  url_blocked,
  challenge_required,
  not_found,
  method_not_allowed,
  alias_taken,
  conflict,
  gone,
  too_large,
  idempotency_mismatch,
  rate_limited,
  unavailable,
  /// A shard was asked for what it does not hold. The store then asks another.
  misrouted,
  internal,
};

struct Error {
  ErrorCode code;
  /// What is wrong and what to do, in words for the person who asked.
  std::string message;
  /// Zero if nothing says when another try may succeed.
  std::chrono::seconds retry_after{};
};

template <class... Args>
Error make_error(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  return {code, fmt::format(format, std::forward<Args>(args)...)};
}

template <class... Args>
Error invalid(fmt::format_string<Args...> format, Args&&... args) {
  return make_error(ErrorCode::invalid_request, format, std::forward<Args>(args)...);
}

template <class... Args>
Error unavailable(fmt::format_string<Args...> format, Args&&... args) {
  return make_error(ErrorCode::unavailable, format, std::forward<Args>(args)...);
}

template <class... Args>
Error forbidden(fmt::format_string<Args...> format, Args&&... args) {
  return make_error(ErrorCode::forbidden, format, std::forward<Args>(args)...);
}

/// The value of work that has none.
struct Done {};

/// A value or an Error. Exceptions are for bugs.
template <class T = Done>
class [[nodiscard]] Result : public tl::expected<T, Error> {
 public:
  using tl::expected<T, Error>::expected;
  Result(Error error) : tl::expected<T, Error>(tl::unexpect, std::move(error)) {}
};

}  // namespace linnet
