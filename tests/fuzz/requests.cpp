// A request's head, its framing, the fields that have a grammar, and JSON.

#include "base/json/json.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"
#include "fuzz/fuzzers.hpp"
#include "http/h1/body_decoder.hpp"
#include "http/trusted_proxies.hpp"
#include "links/model/rules.hpp"
#include "telemetry/ids.hpp"

namespace linnet::fuzz {
namespace {

void read_json(std::string_view text) {
  const Result<Json> json = Json::parse(text);
  if (!json) return require(is_utf8(json.error().message), "a message is UTF-8");
  const Result<Json> again = Json::parse(json->text());
  require(again && again->canonical_text() == json->canonical_text(), "JSON is written as it was read");
}

void read_field(std::string_view value) {
  require(!contains(value, '\r') && !contains(value, '\n') && !contains(value, '\0'), "a field is one line");
  std::ignore = TraceParent::parse(value);
  std::ignore = device_of(value);
  std::ignore = lists_system("iOS,Windows", value);
  std::ignore = lists_language("de,es-MX", value);
  if (const auto time = parse_rfc3339(value)) std::ignore = format_rfc3339(*time);
}

void read_body(const http::RequestHead& head, std::string_view bytes) {
  std::string whole;
  const Result<std::size_t> used = http::BodyDecoder(head).decode(bytes, whole);
  http::BodyDecoder decoder(head);
  std::string pieced;
  std::size_t count = 0;
  while (count < bytes.size() && !decoder.is_done() && decoder.decode(bytes.substr(count, 1), pieced))
    ++count;
  require(pieced == whole && (!used || *used == count), "a body is the same however it is split");
  read_json(whole);
}

}  // namespace

void requests(std::string_view input) {
  static const auto proxies = http::TrustedProxies::parse({"private"}).value();
  read_json(input);
  const std::string_view guess = http::guess_path(input);
  http::RequestHead head;
  const http::HeadOutcome outcome = http::parse_head(input, head);
  const auto* const size = std::get_if<http::HeadSize>(&outcome);
  if (size == nullptr) return;

  require(size->bytes <= input.size() && head.path.starts_with('/'), "a head has a path, and an end");
  require(!guess.starts_with('/') || guess == head.path, "a guess at a sound head's path is right");
  require(!head.is_chunked || head.field("Content-Length").empty(), "a body has one framing");
  http::RequestHead part;
  for (const std::size_t length : {size->bytes / 3, size->bytes / 2, size->bytes - 1}) {
    // A copy, so that a read past its end is seen.
    const std::vector<char> start(input.begin(), input.begin() + length);
    require(std::holds_alternative<http::Incomplete>(http::parse_head({start.data(), length}, part)),
            "the start of a sound head is incomplete");
  }
  for (const http::Field& field : head.fields) read_field(field.value);
  std::ignore = proxies.client_behind(IpAddress::from_v4(0x7f000001), head);
  read_body(head, input.substr(size->bytes));
}

}  // namespace linnet::fuzz
