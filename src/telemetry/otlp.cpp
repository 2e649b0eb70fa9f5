// Each field's number is named as opentelemetry-proto names the field.

#include "telemetry/otlp.hpp"

#include <fmt/core.h>
#include <protozero/pbf_writer.hpp>

namespace linnet {
namespace {

using protozero::pbf_writer;

namespace key_value {
constexpr unsigned key = 1;
constexpr unsigned value = 2;
constexpr unsigned string_value = 1;
constexpr unsigned int_value = 3;
}  // namespace key_value

namespace span {
constexpr unsigned trace_id = 1;
constexpr unsigned span_id = 2;
constexpr unsigned parent_span_id = 4;
constexpr unsigned name = 5;
constexpr unsigned kind = 6;
constexpr unsigned start_time = 7;
constexpr unsigned end_time = 8;
constexpr unsigned attributes = 9;
constexpr unsigned status = 15;
constexpr unsigned status_code = 3;
constexpr unsigned kind_internal = 1;
constexpr unsigned kind_server = 2;
constexpr unsigned code_error = 2;
}  // namespace span

namespace envelope {
constexpr unsigned resource_spans = 1;
constexpr unsigned resource = 1;
constexpr unsigned attributes = 1;
constexpr unsigned scope_spans = 2;
constexpr unsigned scope = 1;
constexpr unsigned name = 1;
constexpr unsigned version = 2;
constexpr unsigned spans = 2;
}  // namespace envelope

void add_text(pbf_writer& message, unsigned field, std::string_view text) {
  message.add_string(field, text.data(), text.size());
}

void add_attribute(pbf_writer& message, unsigned field, std::string_view key, std::string_view value) {
  pbf_writer attribute(message, field);
  add_text(attribute, key_value::key, key);
  pbf_writer any_value(attribute, key_value::value);
  add_text(any_value, key_value::string_value, value);
}

void add_attribute(pbf_writer& message, unsigned field, std::string_view key, int value) {
  pbf_writer attribute(message, field);
  add_text(attribute, key_value::key, key);
  pbf_writer(attribute, key_value::value).add_int64(key_value::int_value, value);
}

std::string big_endian(std::uint64_t value) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
  return bytes;
}

class SpanWriter {
 public:
  explicit SpanWriter(IdSource& ids) : ids_(ids) {}

  void write(const RequestReport& report, pbf_writer& scope) {
    const TraceId trace = report.trace_id.value_or(TraceId{});
    trace_ = big_endian(trace.high) + big_endian(trace.low);
    const std::string_view route = report.notes.route;
    const std::string name = fmt::format("{}{}{}", report.method == "_OTHER" ? "HTTP" : report.method,
                                         route.empty() ? "" : " ", route);
    const std::uint64_t root = ids_.next() | 1;
    {
      pbf_writer request(scope, envelope::spans);
      describe(request, root, report.parent_span,
               {name, report.has_failed() ? Span::failed : "", report.start, report.end});
      request.add_uint32(span::kind, span::kind_server);
      add_attribute(request, span::attributes, "http.request.method", report.method);
      add_attribute(request, span::attributes, "http.response.status_code", report.status);
      add_attribute(request, span::attributes, "url.scheme", report.is_secure ? "https" : "http");
      add_attribute(request, span::attributes, "linnet.service", name_of(report.notes.service));
      add_attribute(request, span::attributes, "linnet.request_id", report.request_id);
      if (!route.empty()) add_attribute(request, span::attributes, "http.route", route);
    }
    for (const SpanRecord& record : report.notes.spans) {
      pbf_writer step(scope, envelope::spans);
      describe(step, ids_.next() | 1, root, record);
      step.add_uint32(span::kind, span::kind_internal);
    }
  }

 private:
  /// Writes the fields that every span has.
  void describe(pbf_writer& message, std::uint64_t id, std::uint64_t parent, const SpanRecord& record) const {
    add_text(message, span::trace_id, trace_);
    add_text(message, span::span_id, big_endian(id));
    add_text(message, span::name, record.name);
    message.add_fixed64(span::start_time, unix_time(record.start));
    message.add_fixed64(span::end_time, unix_time(record.end));
    if (parent != 0) add_text(message, span::parent_span_id, big_endian(parent));
    if (!record.outcome.empty()) add_attribute(message, span::attributes, "linnet.outcome", record.outcome);
    if (record.outcome == Span::failed)
      pbf_writer(message, span::status).add_uint32(span::status_code, span::code_error);
  }

  [[nodiscard]] std::uint64_t unix_time(SteadyTime time) const {
    return std::chrono::nanoseconds(time.time_since_epoch() + offset_).count();
  }

  IdSource& ids_;
  std::chrono::nanoseconds offset_ = std::chrono::system_clock::now().time_since_epoch() -
                                     std::chrono::steady_clock::now().time_since_epoch();
  std::string trace_;
};

}  // namespace

std::string encode_traces(std::span<const RequestReport> reports, const TraceSource& source, IdSource& ids) {
  std::string bytes;
  {
    pbf_writer request(bytes);
    pbf_writer resource_spans(request, envelope::resource_spans);
    {
      pbf_writer resource(resource_spans, envelope::resource);
      add_attribute(resource, envelope::attributes, "service.name", "linnet");
      add_attribute(resource, envelope::attributes, "service.version", source.version);
      add_attribute(resource, envelope::attributes, "service.instance.id", source.instance);
      add_attribute(resource, envelope::attributes, "linnet.role", source.role);
    }
    pbf_writer scope_spans(resource_spans, envelope::scope_spans);
    {
      pbf_writer scope(scope_spans, envelope::scope);
      add_text(scope, envelope::name, "linnet");
      add_text(scope, envelope::version, source.version);
    }
    SpanWriter writer(ids);
    for (const RequestReport& report : reports) writer.write(report, scope_spans);
  }
  return bytes;
}

}  // namespace linnet
