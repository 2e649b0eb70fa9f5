#include "api/yourls/wire.hpp"

#include "base/json_writer.hpp"
#include "base/unicode.hpp"

namespace linnet::api::yourls {
namespace {

/// What follows `name=` in a field's value, without its quotes.
std::string_view attribute(std::string_view field, std::string_view name) {
  for (const std::string_view part : split(field, ';')) {
    auto [key, value] = cut(trim(part), '=');
    if (value.starts_with('"')) value = cut(value.substr(1), '"').before;
    if (equals_ignoring_case(key, name)) return value;
  }
  return {};
}

/// RFC 7578. PHP's curl sends this when it is given an array.
std::vector<http::Parameter> parse_multipart(std::string_view body, std::string_view boundary) {
  constexpr std::string_view gap = "\r\n\r\n";
  const std::string delimiter = fmt::format("\r\n--{}", boundary);
  std::vector<http::Parameter> fields;
  for (std::size_t end = body.find(delimiter); end != std::string_view::npos; end = body.find(delimiter)) {
    const std::string_view part = body.substr(0, end);
    body.remove_prefix(end + delimiter.size());
    const std::size_t start = part.find(gap);
    if (start == std::string_view::npos) continue;
    const std::vector<std::string_view> lines = split(part.substr(0, start), '\n');
    const auto naming = std::ranges::find_if(lines, [](std::string_view line) {
      return equals_ignoring_case(cut(line, ':').before, "Content-Disposition");
    });
    if (naming != lines.end())
      fields.push_back(
          {std::string(attribute(*naming, "name")), std::string(part.substr(start + gap.size()))});
  }
  return fields;
}

void append_xml(std::string& xml, std::string_view name, const Json& value) {
  xml += fmt::format("<{}>", name);
  if (const Json::Object* const members = value.object()) {
    for (const JsonMember& member : *members) append_xml(xml, member.name, member.value);
  } else {
    std::u32string points = code_points(value.string() != nullptr ? *value.string() : value.text());
    std::erase_if(points, [](char32_t c) { return c < ' ' || c == 0xFFFE || c == 0xFFFF; });
    xml += escape_html(to_utf8(points));
  }
  xml += fmt::format("</{}>", name);
}

http::Response text_response(int status, std::string_view type, std::string body) {
  return {status, fmt::format("{}; charset=utf-8", type), std::move(body)};
}

}  // namespace

Future<Result<>> read_form(ApiCall& call) {
  const Result<std::string> body = co_await call.request.body().read_all(max_body_bytes);
  if (!body) co_return body.error();
  const std::string_view type = call.request.head().field("Content-Type");
  constexpr std::ptrdiff_t most_fields = 1000;
  if (!type.starts_with("multipart/") && std::ranges::count(*body, '&') >= most_fields)
    co_return make_error(ErrorCode::too_large, "The form has over {} fields.", most_fields);
  const std::vector<http::Parameter> fields = type.starts_with("multipart/")
                                                  ? parse_multipart(*body, attribute(type, "boundary"))
                                                  : http::parse_query(*body);
  call.parameters.insert(call.parameters.begin(), fields.begin(), fields.end());
  if (!std::ranges::all_of(call.parameters, is_utf8, &http::Parameter::value))
    co_return invalid("A parameter is not UTF-8 text.");
  co_return Done{};
}

http::Response render(const Reply& reply, const ApiCall& call) {
  const std::string_view format = call.parameter("format");
  const std::string_view callback = call.parameter(call.parameter("callback").empty() ? "jsonp" : "callback");
  std::string json = reply.json;
  if (!callback.empty() || reply.status == 403)
    json.insert(json.size() - 1, ",\"callback\":" + JsonWriter().string(printable(callback)).take());
  if (format == "json") return text_response(reply.status, "application/json", std::move(json));
  if (format == "jsonp") {
    if (!std::ranges::all_of(callback, [](char c) { return is_alphanumeric(c) || is_one_of(c, "_$."); }))
      return text_response(400, "application/json",
                           R"({"errorCode":"400","error":"Invalid callback parameter"})");
    return text_response(reply.status, "application/javascript", fmt::format("{}({})", callback, json));
  }
  if (!format.empty() && format != "xml") return text_response(reply.status, "text/plain", reply.simple);
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  append_xml(xml, "root", Json::parse(json).value());
  return text_response(reply.status, "application/xml", xml + '\n');
}

}  // namespace linnet::api::yourls
