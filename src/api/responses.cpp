#include "api/responses.hpp"

#include "base/text/unicode.hpp"

namespace linnet::api {
namespace {

struct ErrorKind {
  int status;
  std::string_view name;
};

ErrorKind kind_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_url: return {400, "INVALID_URL"};
    case ErrorCode::invalid_alias: return {400, "INVALID_ALIAS"};
    case ErrorCode::invalid_request: return {400, "INVALID_REQUEST"};
    case ErrorCode::not_answerable: return {400, "NOT_ANSWERABLE"};
    case ErrorCode::unauthorized: return {401, "UNAUTHORIZED"};
    case ErrorCode::forbidden: return {403, "FORBIDDEN"};
    case ErrorCode::reserved_alias: return {403, "RESERVED_ALIAS"};
    case ErrorCode::url_blocked: return {403, "URL_BLOCKED"};
    case ErrorCode::challenge_required: return {403, "CHALLENGE_REQUIRED"};
    case ErrorCode::not_found: return {404, "NOT_FOUND"};
    case ErrorCode::method_not_allowed: return {405, "METHOD_NOT_ALLOWED"};
    case ErrorCode::alias_taken: return {409, "ALIAS_TAKEN"};
    case ErrorCode::conflict: return {409, "CONFLICT"};
    case ErrorCode::external_id_taken: return {409, "EXTERNAL_ID_TAKEN"};
    case ErrorCode::changed: return {412, "CHANGED"};
    case ErrorCode::gone: return {410, "GONE"};
    case ErrorCode::too_large: return {413, "TOO_LARGE"};
    case ErrorCode::idempotency_mismatch: return {422, "IDEMPOTENCY_MISMATCH"};
    case ErrorCode::rate_limited: return {429, "RATE_LIMITED"};
    case ErrorCode::unavailable: return {503, "UNAVAILABLE"};

    case ErrorCode::second_factor_required: return {401, "SECOND_FACTOR_REQUIRED"};
    case ErrorCode::second_factor_not_set_up: return {403, "SECOND_FACTOR_NOT_SET_UP"};
    case ErrorCode::internal: break;
  }
  return {500, "INTERNAL"};
}

}  // namespace

int status_of(ErrorCode code) { return kind_of(code).status; }

void write_error(JsonWriter& out, const Error& error) {
  write_error_members(out.begin_object(), error).end_object();
}

JsonWriter& write_error_members(JsonWriter& out, const Error& error) {
  out.name("error").string(kind_of(error.code).name).name("message").string(printable(error.message));
  if (error.code == ErrorCode::not_answerable) out.name("answerable_from").time(error.answerable_from);
  return error.is_restorable ? out.name("restorable").boolean(true) : out;
}

http::Response uncached_redirect(int status, std::string_view location) {
  http::Response response;
  response.reset(status);
  response.add_field("Location", location);
  response.add_field("Cache-Control", http::never_cached);
  return response;
}

http::Response no_content() {
  http::Response response;
  response.reset(204);
  return response;
}

http::Response json_response(int status, std::string json) {
  json += '\n';
  http::Response response(status, "application/json", std::move(json));
  response.add_field("Cache-Control", http::never_cached);
  return response;
}

http::Response error_response(const Error& error) { return error_response(error, status_of(error.code)); }

http::Response error_response(const Error& error, int status) {
  JsonWriter out;
  write_error(out, error);
  http::Response response = json_response(status, out.take());
  add_error_fields(response, error.code, error.retry_after);
  return response;
}

void add_error_fields(http::Response& response, ErrorCode code, Seconds retry_after) {
  if (code == ErrorCode::unavailable) response.add_field("Retry-After", "5");
  if (code == ErrorCode::rate_limited)
    response.add_field("Retry-After", std::to_string(retry_after > Seconds(0) ? retry_after.count() : 60));
  if (status_of(code) == 401) response.add_field("WWW-Authenticate", "Bearer");
}

}  // namespace linnet::api
