#pragma once

// Errors as values: Error, Result, and the TRY macros that pass an error up.

#include <fmt/core.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace linnet {

/// Why something was not done. `unavailable` is an outage, `internal` a bug, and the rest are bad input.
/// Regions exchange the codes as numbers, so a new code goes at the end.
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
  internal,
  second_factor_required,
  second_factor_not_set_up,
  external_id_taken,
  changed,
  not_answerable,
};

struct Error {
  ErrorCode code;
  /// What is wrong and what to do, in words for the person who asked.
  std::string message;
  /// How long to wait before another try, or zero if that is not known.
  std::chrono::seconds retry_after{};
  /// What is in the way is a deleted link that the caller could restore.
  bool is_restorable = false;
  /// With `not_answerable`: the time from which the question can be answered.
  std::chrono::sys_time<std::chrono::milliseconds> answerable_from;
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

/// Stands in for void in a Result or a Future.
struct Done {};

/// A value or an Error. Exceptions are for bugs.
template <class T = Done>
class [[nodiscard]] Result : public tl::expected<T, Error> {
 public:
  using tl::expected<T, Error>::expected;
  Result(Error error) : tl::expected<T, Error>(tl::unexpect, std::move(error)) {}
};

template <class T>
std::optional<Error> error_in(const Result<T>& result) {
  return result ? std::nullopt : std::optional(result.error());
}

}  // namespace linnet

// The one way to pass an error up. Each takes an expression that gives a Result, and returns its error if it
// has one. The CO_ forms are for coroutines.
//
//   TRY(check_name(name));
//   CO_TRY_ASSIGN(const Link link, co_await finder.get(call, name));
//
// The _ASSIGN forms move the value into their first argument: a declaration with no comma in it, or a
// variable. They are several statements, so they need braces after an `if` or a `for`.
#define TRY(...) LINNET_TRY(return, __VA_ARGS__)
#define CO_TRY(...) LINNET_TRY(co_return, __VA_ARGS__)
#define TRY_ASSIGN(target, ...) LINNET_TRY_ASSIGN(return, LINNET_RESULT_NAME(__LINE__), target, __VA_ARGS__)
#define CO_TRY_ASSIGN(target, ...) \
  LINNET_TRY_ASSIGN(co_return, LINNET_RESULT_NAME(__LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): a keyword or a declaration cannot stand in brackets.
#define LINNET_TRY(leave, ...)                                 \
  do {                                                         \
    std::optional<Error> linnet_error = error_in(__VA_ARGS__); \
    if (linnet_error) leave std::move(*linnet_error);          \
  } while (false)
#define LINNET_TRY_ASSIGN(leave, result, target, ...) \
  auto result = (__VA_ARGS__);                        \
  if (!result) leave std::move(result.error());       \
  target = std::move(*result)
// NOLINTEND(bugprone-macro-parentheses)
#define LINNET_RESULT_NAME(line) LINNET_JOIN(linnet_result_, line)
#define LINNET_JOIN(start, end) start##end
