// Each field's number is named as opentelemetry-proto names the field.

#include "telemetry/otlp.hpp"

#include <fmt/core.h>

namespace linnet {
namespace {

class Message {
 public:
  Message& number(unsigned field, std::uint64_t value) {
    varint(field << 3);
    varint(value);
    return *this;
  }
  Message& fixed64(unsigned field, std::uint64_t value) {
    varint((field << 3) | 1);
    for (int shift = 0; shift < 64; shift += 8) bytes_ += static_cast<char>(value >> shift);
    return *this;
  }
  Message& text(unsigned field, std::string_view value) {
    varint((field << 3) | 2);
    varint(value.size());
    bytes_ += value;
    return *this;
  }
  Message& part(unsigned field, const Message& value) { return text(field, value.bytes_); }

  std::string take() { return std::move(bytes_); }

 private:
  void varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
  }

  std::string bytes_;
};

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

Message attribute(std::string_view key, std::string_view value) {
  return Message()
      .text(key_value::key, key)
      .part(key_value::value, Message().text(key_value::string_value, value));
}

Message attribute(std::string_view key, int value) {
  return Message()
      .text(key_value::key, key)
      .part(key_value::value, Message().number(key_value::int_value, value));
}

std::string big_endian(std::uint64_t value) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
  return bytes;
}

class SpanWriter {
 public:
  explicit SpanWriter(IdSource& ids) : ids_(ids) {}

  void write(const RequestReport& report, Message& scope) {
    const TraceId trace = report.trace_id.value_or(TraceId{});
    trace_ = big_endian(trace.high) + big_endian(trace.low);
    const std::string_view route = report.notes.route;
    const std::string name = fmt::format("{}{}{}", report.method == "_OTHER" ? "HTTP" : report.method,
                                         route.empty() ? "" : " ", route);
    const std::uint64_t root = ids_.next() | 1;
    Message request = start(root, report.parent_span,
                            {name, report.has_failed() ? Span::failed : "", report.start, report.end});
    request.number(span::kind, span::kind_server)
        .part(span::attributes, attribute("http.request.method", report.method))
        .part(span::attributes, attribute("http.response.status_code", report.status))
        .part(span::attributes, attribute("url.scheme", report.is_secure ? "https" : "http"))
        .part(span::attributes, attribute("linnet.service", name_of(report.notes.service)))
        .part(span::attributes, attribute("linnet.request_id", report.request_id));
    if (!route.empty()) request.part(span::attributes, attribute("http.route", route));
    scope.part(envelope::spans, request);
    for (const SpanRecord& step : report.notes.spans)
      scope.part(envelope::spans, start(ids_.next() | 1, root, step).number(span::kind, span::kind_internal));
  }

 private:
  Message start(std::uint64_t id, std::uint64_t parent, const SpanRecord& record) {
    Message message;
    message.text(span::trace_id, trace_).text(span::span_id, big_endian(id)).text(span::name, record.name);
    message.fixed64(span::start_time, unix_time(record.start)).fixed64(span::end_time, unix_time(record.end));
    if (parent != 0) message.text(span::parent_span_id, big_endian(parent));
    if (!record.outcome.empty()) message.part(span::attributes, attribute("linnet.outcome", record.outcome));
    if (record.outcome == Span::failed)
      message.part(span::status, Message().number(span::status_code, span::code_error));
    return message;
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
  Message resource;
  resource.part(envelope::attributes, attribute("service.name", "linnet"))
      .part(envelope::attributes, attribute("service.version", source.version))
      .part(envelope::attributes, attribute("service.instance.id", source.instance))
      .part(envelope::attributes, attribute("linnet.role", source.role));
  Message scope;
  scope.part(envelope::scope,
             Message().text(envelope::name, "linnet").text(envelope::version, source.version));
  SpanWriter writer(ids);
  for (const RequestReport& report : reports) writer.write(report, scope);
  return Message()
      .part(envelope::resource_spans,
            Message().part(envelope::resource, resource).part(envelope::scope_spans, scope))
      .take();
}

}  // namespace linnet
