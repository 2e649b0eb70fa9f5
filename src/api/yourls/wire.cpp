#include "api/yourls/wire.hpp"

#include "api/native/streams.hpp"
#include "base/json/json_writer.hpp"
#include "base/text/unicode.hpp"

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

std::string with_charset(std::string_view type) { return fmt::format("{}; charset=utf-8", type); }

/// A reply's text in JSON, JSONP or XML, a piece at a time.
class Document {
 public:
  enum class Syntax : std::uint8_t { json, jsonp, xml };

  Document(Reply reply, Syntax syntax, std::string_view callback)
      : reply_(std::move(reply)), syntax_(syntax), callback_(callback) {}

  [[nodiscard]] std::string content_type() const {
    if (syntax_ == Syntax::xml) return with_charset("application/xml");
    return with_charset(syntax_ == Syntax::json ? "application/json" : "application/javascript");
  }

  Future<Result<http::BodyPiece>> next() {
    http::BodyPiece piece{std::exchange(has_begun_, true) ? "" : opening(), true};
    if (reply_.links) {
      CO_TRY_ASSIGN(const auto links, co_await reply_.links());
      piece.bytes += some_links(links.bytes);
      piece.is_last = links.is_last;
    }
    if (piece.is_last) piece.bytes += closing();
    co_return piece;
  }

 private:
  static std::string members_in_xml(std::string_view object) {
    const Json parsed = Json::parse(object).value();
    std::string xml;
    for (const JsonMember& member : *parsed.object()) append_xml(xml, member.name, member.value);
    return xml;
  }

  [[nodiscard]] std::string opening() const {
    if (syntax_ == Syntax::xml) return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root>";
    return syntax_ == Syntax::json ? "{" : callback_ + "({";
  }

  std::string some_links(const std::string& members) {
    if (members.empty()) return "";
    const bool are_first = !std::exchange(has_links_, true);
    if (syntax_ == Syntax::xml) return (are_first ? "<links>" : "") + members_in_xml('{' + members + '}');
    return (are_first ? R"("links":{)" : ",") + members;
  }

  [[nodiscard]] std::string closing() const {
    if (syntax_ == Syntax::xml)
      return (has_links_ ? "</links>" : "") + members_in_xml(reply_.json) + "</root>\n";
    return (has_links_ ? "}," : "") + reply_.json.substr(1) + (syntax_ == Syntax::json ? "" : ")");
  }

  Reply reply_;
  Syntax syntax_;
  std::string callback_;
  bool has_begun_ = false;
  bool has_links_ = false;
};

}  // namespace

Future<Result<>> read_form(ApiCall& call) {
  CO_TRY_ASSIGN(const std::string body, co_await call.request.body().read_all(max_body_bytes));
  const std::string_view type = call.request.head().field("Content-Type");
  constexpr std::ptrdiff_t most_fields = 1000;
  if (!type.starts_with("multipart/") && std::ranges::count(body, '&') >= most_fields)
    co_return make_error(ErrorCode::too_large, "The form has over {} fields.", most_fields);
  const std::vector<http::Parameter> fields = type.starts_with("multipart/")
                                                  ? parse_multipart(body, attribute(type, "boundary"))
                                                  : http::parse_query(body);
  call.parameters.insert(call.parameters.begin(), fields.begin(), fields.end());
  if (!std::ranges::all_of(call.parameters, is_utf8, &http::Parameter::value))
    co_return invalid("A parameter is not UTF-8 text.");
  co_return Done{};
}

Future<Result<http::Response>> render(Reply reply, const ApiCall& call) {
  const std::string_view format = call.parameter("format");
  const std::string_view callback = call.parameter(call.parameter("callback").empty() ? "jsonp" : "callback");
  const int status = reply.status;
  Document::Syntax syntax = Document::Syntax::xml;
  if (format == "json") {
    syntax = Document::Syntax::json;
  } else if (format == "jsonp") {
    syntax = Document::Syntax::jsonp;
    if (!std::ranges::all_of(callback, [](char c) { return is_alphanumeric(c) || is_one_of(c, "_$."); }))
      co_return http::Response(400, with_charset("application/json"),
                               R"({"errorCode":"400","error":"Invalid callback parameter"})");
  } else if (!format.empty() && format != "xml") {
    co_return http::Response(status, with_charset("text/plain"), std::move(reply.simple));
  }
  if (!callback.empty() || status == 403)
    reply.json.insert(reply.json.size() - 1,
                      ",\"callback\":" + JsonWriter().string(printable(callback)).take());

  const auto document = std::make_shared<Document>(std::move(reply), syntax, callback);
  CO_TRY_ASSIGN(auto first, co_await document->next());
  if (first.is_last) co_return http::Response(status, document->content_type(), std::move(first.bytes));
  co_return streamed_response(document->content_type(), std::move(first), document);
}

}  // namespace linnet::api::yourls
