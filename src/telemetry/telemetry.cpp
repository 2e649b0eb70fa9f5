#include "telemetry/telemetry.hpp"

namespace linnet {
namespace {

using namespace std::chrono_literals;

constexpr auto latency_bounds = std::to_array<std::chrono::microseconds>(
    {100us, 250us, 500us, 1ms, 2500us, 5ms, 10ms, 25ms, 50ms, 100ms, 250ms, 500ms, 1s, 2500ms, 10s});

std::string_view known_method(std::string_view method) {
  for (const std::string_view known : {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}) {
    if (method == known) return known;
  }
  return "_OTHER";
}

/// What is known of a request before it is answered.
struct Arrival {
  Arrival(const http::RequestHead& head, const http::Client& its_client, std::uint64_t its_number)
      : number(its_number), own_id(its_number), client(its_client) {
    for (const http::Field& field : head.fields) {
      if (equals_ignoring_case(field.name, "traceparent")) parent = TraceParent::parse(field.value);
      if (equals_ignoring_case(field.name, "X-Request-Id") && client.is_proxied &&
          is_usable_request_id(field.value))
        given_id = field.value;
    }
  }

  [[nodiscard]] std::string_view id() const { return given_id.empty() ? own_id.text() : given_id; }
  /// Whether the request is in a random sample of this size. Logging and tracing use one number, so the
  /// smaller sample lies within the larger.
  [[nodiscard]] bool is_among(std::uint32_t percent) const { return number % 100 < percent; }

  std::uint64_t number;
  RequestId own_id;
  /// A trusted proxy's id for the request, or empty. It starts as a view of the request's head.
  std::string_view given_id;
  std::optional<TraceParent> parent;
  http::Client client;
};

}  // namespace

class Telemetry::WatchedHandler final : public http::Handler {
 public:
  WatchedHandler(Telemetry& telemetry, std::unique_ptr<http::Handler> site)
      : telemetry_(telemetry), options_(telemetry.options_), site_(std::move(site)) {
    for (const std::string_view service : service_names) {
      const std::string label = Metrics::label("service", service);
      meters_.push_back({&telemetry.metrics_.histogram("linnet_request_duration_seconds",
                                                       "From reading a request until its answer starts.",
                                                       latency_bounds, label),
                         &telemetry.metrics_.counter("linnet_requests_refused_total",
                                                     "Requests answered with a 4xx status.", label),
                         &telemetry.metrics_.counter("linnet_requests_failed_total",
                                                     "Requests answered with a 5xx status.", label)});
    }
  }

  void expect(std::span<const std::string_view> paths) override { site_->expect(paths); }

  bool answer_now(const http::RequestHead& head, const http::Client& client,
                  http::Response& response) override {
    if (!site_->answer_now(head, client, response)) return false;
    const Arrival arrival(head, client, ids_.next());
    const Decision verdict = judge(arrival, Service::redirect, response);
    if (verdict.is_logged || verdict.is_traced) [[unlikely]] {
      report(arrival, verdict, known_method(head.method), response,
             {Service::redirect, link_route, {{"cache.memory", "hit", client.heard_at, verdict.end}}});
    }
    return true;
  }

  Future<http::Response> answer(http::Request request) override {
    Arrival arrival(request.head(), request.client(), ids_.next());
    const auto trace = std::make_shared<Trace>(std::string(arrival.id()), telemetry_.exporter_.has_value());
    arrival.given_id = trace->request_id();
    const std::string_view method = known_method(request.head().method);
    const Future<http::Response> answering = start(*trace, std::move(request));
    http::Response response;
    try {
      response = co_await answering;
    } catch (const std::exception& bug) {
      const TraceScope scope(trace.get());
      telemetry_.log_.error("A request met a bug: {}", bug.what());
      response = site_->refuse(500, http::bug_message);
    }
    Trace::Notes notes = trace->take_notes();
    const Decision verdict = judge(arrival, notes.service, response);
    if (verdict.is_logged || verdict.is_traced) report(arrival, verdict, method, response, std::move(notes));
    co_return response;
  }

  http::Response refuse(int status, std::string_view message) override {
    http::Response response = site_->refuse(status, message);
    const Arrival arrival({}, {.heard_at = std::chrono::steady_clock::now()}, ids_.next());
    const Decision verdict = judge(arrival, Service::other, response);
    if (verdict.is_logged || verdict.is_traced) report(arrival, verdict, known_method(""), response, {});
    return response;
  }

 private:
  struct Meters {
    Histogram* durations;
    Meter* refused;
    Meter* failed;
  };

  struct Decision {
    SteadyTime end;
    bool is_logged = false;
    bool is_traced = false;
  };

  Future<http::Response> start(Trace& trace, http::Request request) {
    const TraceScope scope(&trace);
    return site_->answer(std::move(request));
  }

  /// Decides whether to log and to trace a request. Also counts it, and adds its id to the response.
  Decision judge(const Arrival& arrival, Service service, http::Response& response) {
    response.add_field("X-Request-Id", arrival.id());
    const SteadyTime end = std::chrono::steady_clock::now();
    const Meters& meters = meters_[static_cast<std::size_t>(service)];
    meters.durations->observe(end - arrival.client.heard_at);
    const bool has_failed = response.status() >= 500;
    if (response.status() >= 400) (has_failed ? meters.failed : meters.refused)->add();

    const bool stands_out = has_failed || end - arrival.client.heard_at > options_.slow;
    const bool is_traced =
        telemetry_.exporter_ &&
        (stands_out || service == Service::create || (arrival.parent && arrival.parent->is_sampled) ||
         (service == Service::redirect && arrival.is_among(options_.traced_redirect_percent)));
    return {end, arrival.is_among(options_.logged_percent) || (stands_out && may_log_another(end)),
            is_traced};
  }

  /// Caps the lines for slow and failed requests: in an outage every request fails, and the log must stay
  /// readable.
  bool may_log_another(SteadyTime now) {
    constexpr int most_each_second = 20;
    if (now - second_start_ > Seconds(1)) {
      second_start_ = now;
      lines_this_second_ = 0;
    }
    return ++lines_this_second_ <= most_each_second;
  }

  void report(const Arrival& arrival, const Decision& verdict, std::string_view method,
              const http::Response& response, Trace::Notes notes) {
    RequestReport made{.request_id = std::string(arrival.id()),
                       .method = method,
                       .notes = std::move(notes),
                       .status = response.status(),
                       .is_secure = arrival.client.is_secure,
                       .start = arrival.client.heard_at,
                       .end = verdict.end};
    if (arrival.parent) {
      made.trace_id = arrival.parent->trace;
      made.parent_span = arrival.parent->span;
    } else if (verdict.is_traced) {
      made.trace_id = TraceId{ids_.next(), ids_.next()};
    }
    if (verdict.is_logged) telemetry_.access_log_.add(made);
    if (auto& exporter = telemetry_.exporter_; exporter && verdict.is_traced) exporter->add(std::move(made));
  }

  Telemetry& telemetry_;
  const TelemetryOptions& options_;
  std::unique_ptr<http::Handler> site_;
  std::vector<Meters> meters_;
  IdSource ids_;
  SteadyTime second_start_;
  int lines_this_second_ = 0;
};

Telemetry::Telemetry(const TelemetryOptions& options, TraceSource source, const Log& log, Metrics& metrics)
    : options_(options), log_(log), metrics_(metrics), access_log_(options.slow, log, metrics) {
  if (!options.traces_url.empty()) exporter_.emplace(options, std::move(source), log, metrics);
}

std::unique_ptr<http::Handler> Telemetry::watch(std::unique_ptr<http::Handler> site) {
  return std::make_unique<WatchedHandler>(*this, std::move(site));
}

}  // namespace linnet
