#include "http/response.hpp"

#include <stdexcept>

namespace linnet::http {
namespace {

std::string_view status_text(int status) {
  switch (status) {
    case 200: return "200 OK";
    case 201: return "201 Created";
    case 202: return "202 Accepted";
    case 204: return "204 No Content";
    case 301: return "301 Moved Permanently";
    case 302: return "302 Found";
    case 303: return "303 See Other";
    case 307: return "307 Temporary Redirect";
    case 308: return "308 Permanent Redirect";
    case 400: return "400 Bad Request";
    case 401: return "401 Unauthorized";
    case 403: return "403 Forbidden";
    case 404: return "404 Not Found";
    case 405: return "405 Method Not Allowed";
    case 408: return "408 Request Timeout";
    case 409: return "409 Conflict";
    case 410: return "410 Gone";
    case 412: return "412 Precondition Failed";
    case 413: return "413 Content Too Large";
    case 417: return "417 Expectation Failed";
    case 422: return "422 Unprocessable Content";
    case 429: return "429 Too Many Requests";
    case 431: return "431 Request Header Fields Too Large";
    case 501: return "501 Not Implemented";
    case 503: return "503 Service Unavailable";
    case 505: return "505 HTTP Version Not Supported";
    default: return "500 Internal Server Error";
  }
}

}  // namespace

Response::Response(int status, std::string_view content_type, std::string body)
    : status_(status), body_(std::move(body)) {
  add_field("Content-Type", content_type);
  add_field("X-Content-Type-Options", "nosniff");
}

void Response::refuse_value() { throw std::logic_error("A header's value has a control character."); }

void Response::forbid_caching_by_default() {
  const std::string_view fields = fields_.bytes();
  if (!fields.starts_with("Cache-Control:") && !contains(fields, "\nCache-Control:"))
    add_field("Cache-Control", never_cached);
}

void Response::list_fields(std::vector<Field>& fields) const {
  for (std::string_view rest = fields_.bytes(); !rest.empty();) {
    const auto [line, after] = cut(rest, '\r');
    const auto [name, value] = cut(line, ':');
    fields.push_back({name, trim(value)});
    rest = after.substr(1);
  }
}

void Response::write_to(OutputBuffer& out, std::string_view date, const Delivery& delivery) const {
  out.append("HTTP/1.1 ", status_text(status_), "\r\nDate: ", date, "\r\n", fields_.bytes());
  if (!delivery.keep_alive) {
    out.append("Connection: close\r\n");
  } else if (!delivery.is_http11) {
    out.append("Connection: keep-alive\r\n");
  }
  if (is_streamed()) {
    out.append(delivery.is_http11 ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n");
  } else if (status_ == 204) {
    out.append("\r\n");
  } else if (body_.empty()) {
    out.append("Content-Length: 0\r\n\r\n");
  } else {
    out.append("Content-Length: ", std::to_string(body_.size()), "\r\n\r\n");
    if (!delivery.omits_body) out.append(body_);
  }
}

}  // namespace linnet::http
