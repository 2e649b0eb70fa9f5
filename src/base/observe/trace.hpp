#pragma once

// Tracing. A trace is the record of one request, and a span is one timed step in it. Each thread has a
// current trace, which follows a request's coroutines from thread to thread, so any code on the request's way
// can add a span without being passed the trace.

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

/// The class that a request is measured under. The first three have service-level objectives of their own.
enum class Service : std::uint8_t { redirect, create, analytics, api, other };

inline constexpr std::string_view link_route = "/{code}";

struct SpanRecord {
  std::string name;
  /// How the step ended, such as "hit". Must be a string literal, or empty.
  std::string_view outcome;
  SteadyTime start;
  SteadyTime end;
};

/// What is noted of one request while it is answered. Any thread may call.
class Trace : public std::enable_shared_from_this<Trace> {
 public:
  struct Notes {
    Service service = Service::other;
    /// The route's pattern, such as "/{code}". It holds none of the client's text, and must outlive the
    /// server.
    std::string_view route;
    std::vector<SpanRecord> spans;
  };

  Trace(std::string request_id, bool takes_spans)
      : request_id_(std::move(request_id)), takes_spans_(takes_spans) {}

  /// The trace of the request that the calling thread is working for, or null.
  static Trace* current();
  /// Sets the service and the route of the current trace, if there is one. An empty `route` changes no route.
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

/// Makes a trace, or null, the thread's current one for a scope. The scope must not span a co_await.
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

  /// Ends the span. Only the first call counts. `outcome` must be a string literal.
  void end(std::string_view outcome);

 private:
  std::shared_ptr<Trace> trace_;
  SpanRecord record_;
};

/// A job that resumes the coroutine, under the trace that is current now. The trace waits in `parked`, which
/// must be null and last until the job starts: so the job is small enough to need no allocation.
Job resumption_of(std::coroutine_handle<> waiter, std::shared_ptr<Trace>& parked);

}  // namespace linnet
