#include "http/response.hpp"

#include <stdexcept>

#include "base/text.hpp"

namespace linnet::http {
namespace {

std::string_view status_text(int status) {
  switch (status) {
    case 200: return "200 OK";
    case 201: return "201 Created";
    case 204: return "204 No Content";
    case 301: return "301 Moved Permanently";
    case 302: return "302 Found";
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
    case 413: return "413 Content Too Large";
    case 417: return "417 Expectation Failed";
    case 422: return "422 Unprocessable Content";
    case 431: return "431 Request Header Fields Too Large";
    case 503: return "503 Service Unavailable";
    case 505: return "505 HTTP Version Not Supported";
    default: return "500 Internal Server Error";
  }
}

/// Grows the string once for all the parts.
template <class... Parts>
void append(std::string& out, Parts... parts) {
  const std::size_t start = out.size();
  out.resize(start + (std::string_view(parts).size() + ...));
  char* next = out.data() + start;
  ((next = std::ranges::copy(std::string_view(parts), next).out), ...);
}

}  // namespace

Response::Response(int status, std::string_view content_type, std::string body)
    : status_(status), body_(std::move(body)) {
  add_field("Content-Type", content_type);
  add_field("X-Content-Type-Options", "nosniff");
}

void Response::reset(int status) {
  status_ = status;
  fields_.clear();
  body_.clear();
  source_ = nullptr;
}

void Response::add_field(std::string_view name, std::string_view value) {
  if (find_control(value) != value.size())
    throw std::logic_error("A header's value has a control character.");
  append(fields_, name, ": ", value, "\r\n");
}

void Response::write_to(std::string& out, std::string_view date, const Delivery& delivery) const {
  append(out, "HTTP/1.1 ", status_text(status_), "\r\nDate: ", date, "\r\n", std::string_view(fields_));
  if (!delivery.keep_alive) {
    out += "Connection: close\r\n";
  } else if (!delivery.is_http11) {
    out += "Connection: keep-alive\r\n";
  }
  if (is_streamed()) {
    out += delivery.is_http11 ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n";
  } else if (status_ == 204) {
    out += "\r\n";
  } else if (body_.empty()) {
    out += "Content-Length: 0\r\n\r\n";
  } else {
    out += fmt::format("Content-Length: {}\r\n\r\n", body_.size());
    if (!delivery.omits_body) out += body_;
  }
}

}  // namespace linnet::http
