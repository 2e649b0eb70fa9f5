#pragma once

// A request's trace follows its coroutines from thread to thread, so any code on its way can add a span.

#include <coroutine>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/async/executor.hpp"
#include "base/system/clock.hpp"

namespace linnet {

/// What a request counts as. The first three have service levels of their own.
enum class Service : std::uint8_t { redirect, create, analytics, api, other };

inline constexpr std::string_view link_route = "/{code}";

struct SpanRecord {
  std::string name;
  /// A literal, or empty.
  std::string_view outcome;
  SteadyTime start;
  SteadyTime end;
};

/// What is noted of one request while it is answered. Any thread may call.
class Trace : public std::enable_shared_from_this<Trace> {
 public:
  struct Notes {
    Service service = Service::other;
    /// A pattern, which has none of the caller's text and outlives the server.
    std::string_view route;
    std::vector<SpanRecord> spans;
  };

  Trace(std::string request_id, bool takes_spans)
      : request_id_(std::move(request_id)), takes_spans_(takes_spans) {}

  /// That of the request which the calling thread is working for, or null.
  static Trace* current();
  /// Says what the current request is, if there is one. With no route, it keeps the one that it has.
  static void describe(Service service, std::string_view route = {});

  [[nodiscard]] const std::string& request_id() const { return request_id_; }
  [[nodiscard]] bool takes_spans() const { return takes_spans_; }
  void add(SpanRecord span);
  Notes take_notes();

 private:
  std::string request_id_;
  bool takes_spans_;
  std::mutex mutex_;
  Notes notes_;
};

/// Makes a trace, or none, the current one while it lives. It must not live across a co_await.
class TraceScope {
 public:
  explicit TraceScope(Trace* trace);
  TraceScope(TraceScope&&) = delete;
  ~TraceScope();

 private:
  Trace* outer_;
};

/// A step of the current request, from now until `end` or its destruction. It may move to another thread.
class Span {
 public:
  static constexpr std::string_view failed = "failed";

  Span() = default;
  explicit Span(std::string_view name, std::string_view more_of_name = {});
  Span(Span&&) = default;
  Span& operator=(Span&&) = default;
  ~Span() { end({}); }

  /// Only the first call counts. `outcome` is a literal.
  void end(std::string_view outcome);

 private:
  std::shared_ptr<Trace> trace_;
  SpanRecord record_;
};

/// A job that resumes the coroutine, under the trace that is current now.
Job resumption_of(std::coroutine_handle<> waiter);

}  // namespace linnet
