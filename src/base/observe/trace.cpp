#include "base/observe/trace.hpp"

#include <utility>

namespace linnet {
namespace {

thread_local Trace* current_trace = nullptr;

}  // namespace

Trace* Trace::current() { return current_trace; }

void Trace::describe(Service service, std::string_view route) {
  if (current_trace == nullptr) return;
  const std::scoped_lock lock(current_trace->mutex_);
  current_trace->notes_.service = service;
  if (!route.empty()) current_trace->notes_.route = route;
}

void Trace::add(SpanRecord span) {
  // Spans are capped, because one import would add thousands.
  constexpr std::size_t most_spans = 64;
  const std::scoped_lock lock(mutex_);
  if (notes_.spans.size() < most_spans) notes_.spans.push_back(std::move(span));
}

Trace::Notes Trace::take_notes() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notes_, {});
}

TraceScope::TraceScope(Trace* trace) : outer_(std::exchange(current_trace, trace)) {}

TraceScope::~TraceScope() { current_trace = outer_; }

Span::Span(std::string_view name, std::string_view more_of_name) {
  if (current_trace == nullptr || !current_trace->takes_spans()) return;
  trace_ = current_trace->shared_from_this();
  record_.name.append(name).append(more_of_name);
  record_.start = std::chrono::steady_clock::now();
}

void Span::end(std::string_view outcome) {
  if (!trace_) return;
  record_.outcome = outcome;
  record_.end = std::chrono::steady_clock::now();
  std::exchange(trace_, nullptr)->add(std::move(record_));
}

Job resumption_of(std::coroutine_handle<> waiter, std::shared_ptr<Trace>& parked) {
  if (current_trace != nullptr) parked = current_trace->shared_from_this();
  return [waiter, &parked] {
    const std::shared_ptr<Trace> trace = std::move(parked);
    const TraceScope scope(trace.get());
    waiter.resume();
  };
}

}  // namespace linnet
